# cmake -D OUTPUT=file -D FILES=list -P ReaderVersion.cmake
# Writes store::readerVersion(): a hash of the files that FILES names, a line each.
file(STRINGS "${FILES}" paths)
set(hashes "")
foreach(path IN LISTS paths)
    file(SHA256 "${path}" hash)
    string(APPEND hashes "${hash}")
endforeach()
string(SHA256 version "${hashes}")
string(SUBSTRING "${version}" 0 16 version)
file(WRITE "${OUTPUT}" "#include \"core/store/reader_version.h\"
std::string_view faultline::store::readerVersion() { return \"${version}\"; }
")
