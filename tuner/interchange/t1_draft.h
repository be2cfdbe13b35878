#pragma once

#include <json/value.h>

#include "tuner/interchange/python_source.h"
#include "tuner/interchange/t1.h"
#include "tuner/support/yaml_text.h"

namespace tunewright::inline interchange {

// A spec that is being written from a T1 file.
struct T1Draft : ConvertedSpec {
  // Notes what is missing, and gives the word that marks its place.
  std::string gap(const std::string& task);

  // A T1 number or Python expression in our language, or a gap. `what` names it for the user.
  std::string expression(const Json::Value& source, const std::string& what);

  Spec scope;  // the parameters, followed by the axes as if they were parameters too
  PythonNames names;
};

void write_t1_space(const Json::Value& parameters, const Spec& spec, T1Draft& draft);
void write_t1_launch(const Json::Value& kernel, T1Draft& draft);
void write_t1_arguments(const Json::Value& kernel, T1Draft& draft);

}  // namespace tunewright::inline interchange
