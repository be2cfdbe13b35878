# cmake -DINPUTS=files -DOUTPUT=file.cpp -DSYMBOL=name -P WriteBytes.cmake
cmake_policy(VERSION 3.22)
foreach(input IN LISTS INPUTS)
  file(READ "${input}" part HEX)
  string(APPEND bytes "${part}")
endforeach()
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${OUTPUT}" "extern \"C\" {\nalignas(16) extern const char ${SYMBOL}[] = \"${bytes}\";\n}\n")
