#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tunewright/attribute_numbers.h>

#include "tuner/cli/subcommand.h"
#include "tuner/device/backend.h"
#include "tuner/report/table.h"
#include "tuner/store/records.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright::inline cli {
namespace {

std::uint32_t read_attribute_number(const std::string& word) {
  std::uint32_t number = 0;
  if (tw_attribute_number((TW_NUMBERED_PREFIX + word).c_str(), &number) != 0) return number;
  throw InputError("--attribute takes the driver's number, such as 97 or 0x1023, not '" + word +
                   "'");
}

std::string in_hexadecimal(const std::string& bytes) {
  return fmt::format("{:02x}",
                     fmt::join(std::vector<unsigned char>(bytes.begin(), bytes.end()), ""));
}

Json::Value attribute_json(std::uint32_t number, const Attribute& attribute) {
  Json::Value json;
  json["id"] = number;
  if (!attribute.error.empty()) {
    json["error"] = attribute.error;
    return json;
  }
  json["bytes"] = in_hexadecimal(attribute.bytes);
  if (!attribute.name.empty()) json["name"] = attribute.name;
  if (attribute.value) json["value"] = to_json(*attribute.value);
  if (attribute.integer) json["integer"] = *attribute.integer;
  return json;
}

std::string attribute_text(const Attribute& attribute) {
  if (!attribute.error.empty()) return "unknown: " + attribute.error;
  if (attribute.value) return to_text(*attribute.value);
  return fmt::format(
      "{} bytes: {}{}", attribute.bytes.size(), in_hexadecimal(attribute.bytes),
      attribute.integer ? fmt::format(" (as an integer, {})", *attribute.integer) : "");
}

struct DevicesCommand {
  std::vector<std::string> attribute_words;

  void declare(Options& options) {
    options
        .add("--attribute", attribute_words,
             "Ask each device for the driver's attribute of this number")
        .shown_as("ID")
        .one_at_a_time();
    options.example("tunewright devices --attribute 97 --attribute 0x1023",
                    "A block's shared memory, by CUDA's number and by OpenCL's");
  }

  ExitStatus run(Console& console) const {
    std::vector<std::uint32_t> numbers;
    numbers.reserve(attribute_words.size());
    for (const std::string& word : attribute_words) numbers.push_back(read_attribute_number(word));
    Table table(
        {"backend", ">index", "name", "architecture", ">multiprocessors", ">memory", "uuid"});
    Table answers({"backend", ">index", ">attribute", "name", "value"});
    Json::Value json;
    json["unavailable"] = Json::objectValue;
    for (const std::unique_ptr<Backend>& backend : console.context().backends()) {
      const std::vector<DeviceInfo> devices = list(*backend, json["unavailable"], console);
      for (std::size_t i = 0; i < devices.size(); ++i) {
        const DeviceModel& model = devices[i].model;
        table.add({model.backend, std::to_string(i), model.name, model.architecture,
                   std::to_string(model.multiprocessors),
                   fmt::format("{:.1f} GiB", static_cast<double>(model.memory_bytes) * 0x1p-30),
                   devices[i].uuid});
        Json::Value& device = json["devices"].append(to_json(model));
        device["index"] = i;
        device["uuid"] = devices[i].uuid;
        device["driver"] = devices[i].driver;
        device["attributes"] = to_json(devices[i].attributes);
        for (std::size_t j = 0; j < numbers.size(); ++j) {
          const Attribute attribute = backend->query(devices[i].uuid, numbers[j]);
          device["queries"].append(attribute_json(numbers[j], attribute));
          answers.add({model.backend, std::to_string(i), attribute_words[j], attribute.name,
                       attribute_text(attribute)});
        }
      }
    }
    console.print(json, table.render() + (numbers.empty() ? "" : "\n" + answers.render()));
    return ExitStatus::success;
  }

 private:
  static std::vector<DeviceInfo> list(const Backend& backend, Json::Value& unavailable,
                                      Console& console) {
    try {
      return backend.describe();
    } catch (const EnvironmentError& error) {
      if (backend.is_usually_present) console.listener().warn(error.what());
      unavailable[backend.name] = error.what();
      return {};
    }
  }
};

const Subcommand<DevicesCommand> kDevices("devices",
                                          "List the devices; with --json, their attributes");

}  // namespace
}  // namespace tunewright::inline cli
