#include "tuner/spec/extends.h"

#include <algorithm>
#include <array>

#include "tuner/spec/scope.h"

namespace tunewright::inline spec {

YamlNode load_with_bases(const std::filesystem::path& file,
                         const std::filesystem::path& data_folder, Spec& spec) {
  YamlNode root = YamlNode::load(file);
  const YamlNode* extends = root.find("extends");
  if (extends == nullptr) return root;
  if (root.find("name") == nullptr)
    extends->fail("a spec that extends another needs a 'name' of its own");

  const bool is_shipped = is_identifier(extends->text());
  const std::filesystem::path base =
      is_shipped
          ? std::filesystem::weakly_canonical(data_folder / "configs" / (extends->text() + ".yaml"))
          : existing_file(*extends);
  if (!std::filesystem::exists(base))
    extends->fail("there is no shipped spec '" + extends->text() +
                  "'. `tunewright specs` lists them; write a file's name with its .yaml");
  if (std::ranges::count(spec.bases, base) != 0)
    extends->fail("the specs extend each other in a circle");
  spec.bases.push_back(base);
  // The user's source can then include <tunewright/kernels/...>, as in their own build.
  if (is_shipped) spec.include_dirs.push_back(data_folder.parent_path());

  constexpr std::array<std::string_view, 3> kMergedKeys{"parameters", "default", "derived"};
  root.inherit(load_with_bases(base, data_folder, spec), kMergedKeys);
  return root;
}

}  // namespace tunewright::inline spec
