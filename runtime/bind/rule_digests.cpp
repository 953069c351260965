#include "runtime/bind/rule_digests.hpp"

#include <unordered_map>

#include "runtime/formats/gltf/model_file.hpp"
#include "runtime/formats/raster/elevation.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {

class RuleDigests::Walk {
 public:
  explicit Walk(RuleDigests& digests) : digests_(digests) {}

  void add(const Property& property) {
    result.key = Digest(result.key, property.name, key_of(property.node)).key();
  }

  Shallow result;

 private:
  Key key_of(NodeId id) {
    if (const auto known = keys_.find(id); known != keys_.end()) return known->second;
    const Node& node = digests_.program_.nodes[id];
    Digest digest(node.form, node.input, node.type.base, node.type.depth);
    if (node.op != nullptr) {
      digest.add(node.op->name);
      for (const Parameter& parameter : node.op->parameters) digest.add(parameter.name);
    } else if (node.form == Form::constant) {
      add_literal(node, digest);
    } else if (node.form == Form::property) {
      digest.add(node.value.as<Text>().text);
    } else if (node.form == Form::loop || node.form == Form::item || node.form == Form::turn) {
      // Numbered as they are met, since their own numbers depend on the rest of the file.
      digest.add(loops_.emplace(node.loop, loops_.size()).first->second);
    }
    for (const NodeId argument : node.form == Form::constant ? node.folded : node.arguments)
      digest.add(key_of(argument));
    return keys_[id] = digest.key();
  }

  void add_literal(const Node& node, Digest& digest) {
    if (node.value.is_none() || node.type.base == Base::any) return;
    if (node.type.depth > 0) {
      digest.add(node.value.as<List>().size());
    } else if (node.type.base == Base::rule) {
      digest.add(result.rules.emplace_back(node.value.as<const Rule*>())->identity);
    } else if (node.type.base == Base::text || node.type.base == Base::context) {
      const Text& text = node.value.as<Text>();
      digest.add(text.text,
                 text.source != nullptr && !text.source->shipped && text.is_permitted_file()
                     ? digests_.of_files(text)
                     : 0);
    } else {
      digest.add(node.value.as<std::uint64_t>());
    }
  }

  RuleDigests& digests_;
  std::unordered_map<NodeId, Key> keys_;
  std::map<LoopId, std::size_t> loops_;
};

Key RuleDigests::of_files(const Text& name) {
  Digest digest(of_file(name.file()));
  for (const std::filesystem::path& sidecar : sidecars_of(name.file())) {
    if (is_beneath(sidecar, name.source->library)) digest.add(of_file(sidecar));
  }
  return digest.key();
}

Key RuleDigests::of_file(const std::filesystem::path& file) {
  // No image or model is larger, and other files count by what is read from them.
  const auto [entry, is_new] = files_.emplace(file, 0);
  std::error_code absent;
  if (is_new && std::filesystem::is_regular_file(file, absent) &&
      std::filesystem::file_size(file, absent) <= model_limit)
    entry->second = digest_of_input(file, sources_);
  return entry->second;
}

const RuleDigests::Shallow& RuleDigests::shallow(const Rule& rule) {
  if (const auto known = shallow_.find(&rule); known != shallow_.end()) return known->second;
  Walk walk(*this);
  walk.result.key = Digest(rule.kind, rule.name, rule.identity).key();
  for (const Property& property : rule.hidden) walk.add(property);
  for (const Property& property : rule.properties) walk.add(property);
  return shallow_[&rule] = std::move(walk.result);
}

std::vector<const Rule*> RuleDigests::closure(std::vector<const Rule*> rules) {
  std::set<const Rule*> seen(rules.begin(), rules.end());
  for (std::size_t next = 0; next < rules.size(); ++next) {
    for (const Rule* used : shallow(*rules[next]).rules) {
      if (seen.insert(used).second) rules.push_back(used);
    }
  }
  return rules;
}

std::vector<const Rule*> RuleDigests::used_by(const Rule& rule) {
  const std::scoped_lock lock(mutex_);
  return closure({&rule});
}

Key RuleDigests::deepened(const Shallow& start) {
  Digest digest(start.key);
  for (const Rule* rule : closure(start.rules)) digest.add(shallow(*rule).key);
  return digest.key();
}

Key RuleDigests::of(const Rule& rule) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = deep_.find(&rule); known != deep_.end()) return known->second;
  const Key key = deepened(shallow(rule));
  return deep_[&rule] = key;
}

Key RuleDigests::of(const Property& property) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = properties_.find(&property); known != properties_.end())
    return known->second;
  Walk walk(*this);
  walk.add(property);
  const Key key = deepened(walk.result);
  return properties_[&property] = key;
}

}  // namespace wayside
