# cmake -DINPUT=file -DOUTPUT=file.cpp -DSYMBOL=name -P WriteBytes.cmake
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${OUTPUT}" "extern \"C\" {\nalignas(16) extern const char ${SYMBOL}[] = \"${bytes}\";\n}\n")
