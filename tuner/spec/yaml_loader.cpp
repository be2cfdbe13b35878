#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>

#include "tuner/spec/yaml_node.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {

class YamlLoader {
 public:
  explicit YamlLoader(const fs::path& file) : file_(file.string()), text_(read_file(file)) {}

  YamlNode load() {
    std::vector<YAML::Node> documents;
    try {
      documents = YAML::LoadAll(text_);
    } catch (const YAML::Exception& error) {
      throw InputError(fmt::format(
          "{}: this is not valid YAML: {}, in {:?}. Indent with plain spaces, no tabs; if an "
          "expression starts with a symbol such as '!', quote the expression",
          origin_of(error.mark), error.msg, line_at(error.mark)));
    }
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.empty()) throw InputError(file_ + ":1: the spec is empty");
    if (documents.size() > 1) {
      throw InputError(origin_of(documents[1].Mark()) + ": a file holds one spec, but a second " +
                       "YAML document starts here");
    }
    return convert(documents[0], "the spec", origin_of(documents[0].Mark()), 0);
  }

 private:
  using Kind = YamlNode::Kind;

  // Aliases can make a short file endless.
  static constexpr int kDeepestNesting = 32;
  static constexpr std::size_t kMostNodes = 500'000;

  std::string origin_of(const YAML::Mark& mark) const {
    return fmt::format("{}:{}", file_, std::max(mark.line, 0) + 1);
  }

  std::string line_at(const YAML::Mark& mark) const {
    constexpr std::size_t kLongestQuote = 80;
    std::istringstream lines(text_);
    std::string line;
    for (int i = 0; i <= mark.line; ++i) std::getline(lines, line);
    return line.substr(0, kLongestQuote);
  }

  // An empty value has the mark of whatever follows it, so it takes its parent's line.
  YamlNode convert(const YAML::Node& source, std::string label, const std::string& parent_origin,
                   int depth) {
    YamlNode node;
    node.origin_ = source.IsNull() ? parent_origin : origin_of(source.Mark());
    node.label_ = std::move(label);
    if (depth > kDeepestNesting) node.fail("the spec is nested too deeply");
    if (++nodes_ > kMostNodes)
      node.fail("the spec holds too many values once aliases are expanded");
    reject_tag(source, node);
    if (source.IsScalar()) {
      node.kind_ = Kind::scalar;
      node.text_ = source.Scalar();
    } else if (source.IsSequence()) {
      node.kind_ = Kind::list;
      for (const YAML::Node& item : source) {
        node.items_.push_back(convert(item, "an item of " + node.label_, node.origin_, depth + 1));
        reject_split_expression(source, node.items_.back());
      }
    } else if (source.IsMap()) {
      node.kind_ = Kind::map;
      convert_entries(source, node, depth);
    }
    return node;
  }

  void convert_entries(const YAML::Node& source, YamlNode& map, int depth) {
    std::vector<YamlNode> merged;
    for (const auto& pair : source) {
      YamlNode key = convert(pair.first, "a key", map.origin_, depth + 1);
      YamlNode value = convert(pair.second, "'" + key.text() + "'", key.origin_, depth + 1);
      reject_split_expression(source, value);
      if (key.is_text("<<")) {
        merged.insert(merged.end(), value.items().begin(), value.items().end());
      } else if (map.find(key.text()) != nullptr) {
        key.fail("the key '" + key.text() + "' is repeated");
      } else {
        map.entries_.push_back({std::move(key), std::move(value)});
      }
    }
    for (const YamlNode& other : merged) {
      for (const YamlNode::Entry& entry : other.entries()) {
        if (map.find(entry.key.text()) == nullptr) map.entries_.push_back(entry);
      }
    }
  }

  // yaml-cpp reports `! x` just as it does `"x"`, so only the text shows that a '!' was dropped.
  bool starts_with_lone_tag(const YAML::Node& source) const {
    const std::size_t at = source.Mark().pos + (text_.starts_with("\xef\xbb\xbf") ? 3 : 0);
    return source.Tag() == "!" && at < text_.size() && text_[at] == '!';
  }

  void reject_tag(const YAML::Node& source, const YamlNode& node) const {
    const std::string& tag = source.Tag();
    if (starts_with_lone_tag(source) || (tag.size() > 1 && !tag.starts_with("tag:yaml.org"))) {
      node.fail("YAML reads a leading '!' as a tag; quote the expression, or write `not`");
    }
  }

  static void reject_split_expression(const YAML::Node& parent, const YamlNode& node) {
    if (parent.Style() == YAML::EmitterStyle::Flow &&
        std::ranges::count(node.text_, '(') > std::ranges::count(node.text_, ')')) {
      node.fail("`" + node.text_ + "` lacks a ')'. Inside {...} or [...] YAML splits text at " +
                "each comma: quote the expression");
    }
  }

  std::string file_;
  std::string text_;
  std::size_t nodes_ = 0;
};

YamlNode YamlNode::load(const fs::path& file) { return YamlLoader(file).load(); }

}  // namespace tunewright
