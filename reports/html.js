// Filters the findings of the HTML report by search terms and by kind (a severity, or "accepted").
const form = document.getElementById("filter");
const searchInput = form.querySelector("[type=search]");
const maxAutoExpandCount = 200;
const ruleSections = [...document.querySelectorAll(".rule")].map((section) => ({
  section,
  wasOpen: section.open,
  items: [...section.querySelectorAll("li")].map((item) => ({ item, text: `${section.dataset.rule} ${item.textContent}`.toLowerCase() })),
}));

function applyFilter() {
  const searchTerms = searchInput.value.toLowerCase().split(/\s+/).filter(Boolean);
  const selectedKinds = [...form.querySelectorAll(":checked")].map((checkbox) => checkbox.value);
  let visibleCount = 0;
  let totalCount = 0;
  for (const { section, wasOpen, items } of ruleSections) {
    let matchCount = 0;
    for (const { item, text } of items) {
      item.hidden = !selectedKinds.includes(item.dataset.kind) || !searchTerms.every((term) => text.includes(term));
      if (!item.hidden) matchCount++;
    }
    section.hidden = matchCount === 0;
    section.open = wasOpen || (searchTerms.length > 0 && matchCount <= maxAutoExpandCount);
    section.querySelector("summary span").textContent = matchCount;
    visibleCount += matchCount;
    totalCount += items.length;
  }
  form.querySelector("output").value = `${visibleCount} of ${totalCount}`;
}

form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
applyFilter();
