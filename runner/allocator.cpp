// Replaces the global operators new and delete with mimalloc, in the static Linux executable.
#include <mimalloc-new-delete.h>

namespace {

/// With transparent huge pages, `check` has less than a third of the page faults, and takes 10% less time at 750 rows.
/// The option applies only to memory that is reserved later, so it is set before any other static initializer
/// allocates.
[[gnu::constructor(101)]] void enable_huge_pages() {
  mi_option_enable(mi_option_large_os_pages);
  // By default, the first segment of a worker thread has small pages.
  mi_option_set(mi_option_eager_commit_delay, 0);
}

}  // namespace
