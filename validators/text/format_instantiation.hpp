#pragma once

#include <format>
#include <string_view>

// The build includes this header in every source file. In C++23, libstdc++ 16 compiles the body of
// std::format again in every translation unit, which takes 3 s each at -O2. This declaration leaves that to
// format_instantiation.cpp.
#if _GLIBCXX_RELEASE == 16
extern template std::format_context::iterator std::__format::__do_vformat_to<char, 1>(std::format_context::iterator,
                                                                                      std::string_view,
                                                                                      std::format_context&);
#endif
