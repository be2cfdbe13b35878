// The Python that T1 files hold. Nothing is run: lists are built here, and all else is left to the
// expression language. Both functions throw ExpressionError for what they do not know.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuner/expression/value.h"

namespace tunewright::inline interchange {

struct PythonNames {
  std::map<std::string, std::vector<Value>> lists;
  // What `name[i]` stands for, as text in the expression language.
  std::map<std::string, std::vector<std::string>> subscripts;
};

// Lists and tuples, comprehensions, `+`, range(), list(), tuple(), set(), sorted() and reversed().
std::vector<Value> evaluate_python_list(const std::string& text);

// The same expression in our language: without `math.`, and with subscripts, `in range(...)`, and
// the min, max, sum or len of a list worked out.
std::string translate_python(const std::string& text, const PythonNames& names = {});

}  // namespace tunewright::inline interchange
