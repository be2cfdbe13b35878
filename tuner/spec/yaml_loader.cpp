#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tuner/spec/yaml_node.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/plain_spaces.h"

namespace tunewright::inline spec {

// Builds the tree from the parser's events, so that each limit stops it as soon as it is passed.
class YamlLoader : private YAML::EventHandler {
 public:
  explicit YamlLoader(const fs::path& file)
      : file_(file.string()),
        folder_(std::make_shared<fs::path>(fs::absolute(file).parent_path())),
        text_(with_plain_spaces(read_file(file, kMostFileMebibytes))) {}

  YamlNode load() {
    std::istringstream stream(text_);
    try {
      for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) {
      }
    } catch (const YAML::Exception& error) {
      throw InputError(
          fmt::format("{}: this is not valid YAML: {}, in {}. End lines with LF or CRLF. Indent "
                      "with spaces, not tabs; if an "
                      "expression starts with a symbol such as '!', quote the expression",
                      origin_of(error.mark), error.msg, indented_json(line_at(error.mark))));
    }
    if (!root_)
      throw InputError(file_ + ":1: the spec is empty, or its lines do not end in LF or CRLF");
    return std::move(*root_);
  }

 private:
  using Kind = YamlNode::Kind;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  static constexpr std::size_t kMostFileMebibytes = 1, kMostKeys = 1000;
  // These count what aliases stand for, since they can make a short file endless.
  static constexpr std::size_t kDeepestNesting = 32, kMostValues = 100'000, kMostTextMebibytes = 16;

  // A list or a map whose end has not come yet.
  struct Unfinished {
    YamlNode node;
    Anchor anchor;
    Style style;
    std::optional<YamlNode> key;  // whose value comes next
    std::vector<YamlNode> merged;
  };

  // At a comma outside all brackets, yaml-cpp would start empty documents for ever.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw YAML::ParserException(mark, "stray punctuation");
    }
  }
  void OnDocumentEnd() override {}

  // An empty value has the mark of whatever follows it, so it takes the line of what holds it.
  void OnNull(const YAML::Mark& mark, Anchor anchor) override {
    if (unfinished_.empty()) return;
    YamlNode node = start(Kind::null, mark, "");
    node.origin_ =
        unfinished_.back().key ? unfinished_.back().key->origin_ : unfinished_.back().node.origin_;
    finish(std::move(node), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, Anchor anchor,
                const std::string& text) override {
    finish(start(Kind::scalar, mark, tag, text), anchor);
  }

  void OnAlias(const YAML::Mark& mark, Anchor anchor) override {
    if (!anchored_.contains(anchor)) {
      throw InputError(origin_of(mark) + ": the spec is nested too deeply: an alias holds itself");
    }
    count(anchored_.at(anchor), unfinished_.size(), mark);
    YamlNode node = anchored_.at(anchor);
    node.label_ = next_label();
    finish(std::move(node), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, Anchor anchor,
                       Style style) override {
    unfinished_.push_back({start(Kind::list, mark, tag), anchor, style});
  }
  void OnSequenceEnd() override { finish_collection(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, Anchor anchor,
                  Style style) override {
    unfinished_.push_back({start(Kind::map, mark, tag), anchor, style});
  }
  void OnMapEnd() override {
    Unfinished& map = unfinished_.back();
    for (const YamlNode& other : map.merged) {
      for (const YamlNode::Member& entry : other.entries()) {
        if (map.node.find(entry.key.text()) == nullptr) add_entry(map.node, entry);
      }
    }
    finish_collection();
  }

  YamlNode start(Kind kind, const YAML::Mark& mark, const std::string& tag, std::string text = {}) {
    YamlNode node;
    node.kind_ = kind;
    node.origin_ = origin_of(mark);
    node.folder_ = folder_;
    node.label_ = next_label();
    node.text_ = std::move(text);
    if (root_) node.fail("a file holds one spec, but a second YAML document starts here");
    if (is_own_tag(tag, mark)) {
      node.fail("YAML reads a leading '!' as a tag; quote the expression, or write `not`");
    }
    count(node, unfinished_.size(), mark);
    return node;
  }

  void finish_collection() {
    Unfinished last = std::move(unfinished_.back());
    unfinished_.pop_back();
    finish(std::move(last.node), last.anchor);
  }

  void finish(YamlNode node, Anchor anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = node;
    if (unfinished_.empty()) {
      root_ = std::move(node);
      return;
    }
    Unfinished& parent = unfinished_.back();
    if (parent.node.is_map() && !parent.key) {
      parent.key = std::move(node);
      return;
    }
    if (parent.style == YAML::EmitterStyle::Flow) reject_split_expression(node);
    if (parent.node.is_list()) {
      parent.node.items_.push_back(std::move(node));
    } else if (parent.key->is_text("<<")) {
      parent.merged.insert(parent.merged.end(), node.items().begin(), node.items().end());
    } else if (parent.node.find(parent.key->text()) != nullptr) {
      parent.key->fail("the key '" + parent.key->text() + "' is repeated");
    } else {
      add_entry(parent.node, {std::move(*parent.key), std::move(node)});
    }
    parent.key.reset();
  }

  static void add_entry(YamlNode& map, YamlNode::Member entry) {
    if (map.entries_.size() == kMostKeys) {
      entry.key.fail(fmt::format("{} is over the limit of {} keys", map.label_, kMostKeys));
    }
    map.entries_.push_back(std::move(entry));
  }

  void count(const YamlNode& node, std::size_t depth, const YAML::Mark& mark) {
    const auto refuse = [&](std::string_view fault, std::size_t most, std::string_view unit) {
      throw InputError(fmt::format("{}: the spec is {}: the limit is {} {}, with aliases expanded",
                                   origin_of(mark), fault, most, unit));
    };
    text_bytes_ += node.text_.size() + node.label_.size();
    if (depth > kDeepestNesting) refuse("nested too deeply", kDeepestNesting, "levels");
    if (++values_ > kMostValues) refuse("too large", kMostValues, "values");
    if (text_bytes_ > kMostTextMebibytes << 20) refuse("too large", kMostTextMebibytes, "MiB");
    for (const YamlNode& item : node.items_) count(item, depth + 1, mark);
    for (const auto& [key, value] : node.entries_) {
      count(key, depth + 1, mark);
      count(value, depth + 1, mark);
    }
  }

  std::string next_label() const {
    if (unfinished_.empty()) return "the spec";
    const Unfinished& parent = unfinished_.back();
    if (parent.node.is_list()) return "an item of " + parent.node.label_;
    return parent.key ? "'" + parent.key->text() + "'" : "a key";
  }

  // yaml-cpp reports `! x` just as it does `"x"`, so only the text shows that a '!' was dropped.
  bool is_own_tag(const std::string& tag, const YAML::Mark& mark) const {
    if (tag != "!") return tag.size() > 1 && !tag.starts_with("tag:yaml.org");
    const std::size_t at = mark.pos + (text_.starts_with(kByteOrderMark) ? 3 : 0);
    return at < text_.size() && text_[at] == '!';
  }

  static void reject_split_expression(const YamlNode& node) {
    if (std::ranges::count(node.text_, '(') > std::ranges::count(node.text_, ')')) {
      node.fail("`" + node.text_ + "` lacks a ')'. Inside {...} or [...] YAML splits text at " +
                "each comma: quote the expression");
    }
  }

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

  std::string file_;
  std::shared_ptr<const fs::path> folder_;
  std::string text_;
  int document_start_ = -1;
  std::vector<Unfinished> unfinished_;
  std::map<Anchor, YamlNode> anchored_;
  std::optional<YamlNode> root_;
  std::size_t values_ = 0, text_bytes_ = 0;
};

YamlNode YamlNode::load(const fs::path& file) { return YamlLoader(file).load(); }

}  // namespace tunewright::inline spec
