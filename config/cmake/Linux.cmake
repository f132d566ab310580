# How the libraries are found and linked on Debian.

# Both programs take these as archives, which spares every hook the dynamic loader.
set(ARCHIVES cmark nettle re2 sqlite3 stemmer utf8proc yaml-cpp z zstd)
set(THIN_LINK_OPTIONS $<$<NOT:$<BOOL:${GITMEM_SANITIZE}>>:-static> -Wl,--gc-sections)

pkg_check_modules(HTTPLIB REQUIRED cpp-httplib)
find_file(D3_SCRIPT d3.min.js PATHS /usr/share/nodejs/d3/dist NO_DEFAULT_PATH REQUIRED)
