// The child process of windows_test.py. It performs the actions that its arguments name, in order:
//   orphan       starts a detached copy of itself that never exits
//   print FILE   writes FILE to stdout
//   record TEXT  appends TEXT, in UTF-16, and a line feed to recorded.txt
//   hang         never exits

#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

#include <cstdio>
#include <string_view>

int wmain(int argc, wchar_t** argv) {
  _setmode(1, _O_BINARY);
  for (int i = 1; i < argc; ++i) {
    const std::wstring_view action = argv[i];
    if (action == L"orphan") {
      if (_wspawnl(_P_DETACH, argv[0], L"orphan.exe", L"hang", nullptr) < 0) return 1;
    } else if (action == L"print") {
      std::FILE* file = _wfopen(argv[++i], L"rb");
      if (file == nullptr) return 1;
      char block[4096];
      while (const std::size_t size = std::fread(block, 1, sizeof block, file)) std::fwrite(block, 1, size, stdout);
      std::fclose(file);
    } else if (action == L"record") {
      std::FILE* file = _wfopen(L"recorded.txt", L"ab");
      std::fwprintf(file, L"%ls\n", argv[++i]);
      std::fclose(file);
    } else if (action == L"hang") {
      Sleep(INFINITE);
    } else {
      return 1;
    }
  }
  return 0;
}
