#include "tuner/evaluate/run_alone.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "tuner/evaluate/peer.h"
#include "tuner/evaluate/variant_evaluator.h"
#include "tuner/expression/suggest.h"
#include "tuner/spec/scope.h"
#include "tuner/spec/select.h"
#include "tuner/support/errors.h"

namespace tunewright::inline evaluate {
namespace {

// Leaves the oracle out, so that a profile holds the variant's launch alone.
class SingleLaunch : public Worker {
 public:
  explicit SingleLaunch(std::unique_ptr<Worker> worker) : worker_(std::move(worker)) {}

  Reply ask(Request::Action action, const PackedCase& packed) override {
    if (action == Request::Action::verify) return {};
    Case test = packed.test;
    test.oracle.reset();
    test.verifier.reset();
    for (BoundArgument& argument : test.call.arguments) argument.expect.clear();
    return worker_->ask(action, PackedCase(std::move(test)));
  }

 private:
  std::unique_ptr<Worker> worker_;
};

struct Assignments {
  std::vector<std::string> of_axes;
  std::map<std::size_t, Value> of_parameters;
};

// A value that the spec does not list may be tried too, if it is of the same kind.
Value parameter_value(const Parameter& parameter, const std::string& text,
                      const std::string& assignment) {
  Value value = read_constant(text, assignment);
  std::vector<std::string> listed;
  for (const Value& own : parameter.values) {
    if (is_name(own) ? own == value : !is_name(value) && to_double(own) == to_double(value))
      return own;
    listed.push_back(to_text(own));
  }
  if (value.index() == parameter.values[0].index() && !is_name(value)) return value;
  throw InputError(assignment + ": " + unknown_name("value", text, listed));
}

Assignments sort_out(const Spec& spec, const std::vector<std::string>& assignments) {
  std::vector<std::string> names;
  names.reserve(spec.block_slot());
  for (const Parameter& parameter : spec.parameters) names.push_back(parameter.name);
  for (const Axis& axis : spec.axes) names.push_back(axis.name);
  Assignments sorted;
  std::set<std::string> seen;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || assignment.find(',') != std::string::npos)
      throw InputError(fmt::format("'{}': write NAME=VALUE, with one value", assignment));
    const std::string name = assignment.substr(0, equals);
    const std::size_t slot = std::ranges::find(names, name) - names.begin();
    if (slot == names.size()) throw InputError(unknown_name("parameter or axis", name, names));
    if (!seen.insert(name).second) throw InputError(fmt::format("'{}' is given twice", name));
    if (slot < spec.parameters.size()) {
      sorted.of_parameters[slot] =
          parameter_value(spec.parameters[slot], assignment.substr(equals + 1), assignment);
    } else {
      sorted.of_axes.push_back(assignment);
    }
  }
  return sorted;
}

}  // namespace

AloneResult run_alone(Spec spec, const AloneOptions& options, const Context& context) {
  const InterruptScope interruptible(context.stop);
  const Listener& listener = context.listener;
  const Assignments assigned = sort_out(spec, options.assignments);
  choose_workloads(std::span(&spec, 1), assigned.of_axes);
  spec.workloads.resize(1);
  spec.flags = spec.flags + options.more_flags;
  check_spec(spec, {}, listener);
  const std::vector<DeviceInfo> devices = devices_for(spec);
  const Target target(spec, options.device ? select_device(devices, *options.device) : devices[0]);
  const NamedValues& attributes = target.device.attributes;
  if (!spec.device_attributes.empty()) check_spec(spec, attributes, listener);

  const WorkloadGroup group = group_workloads(target.spec, attributes).at(0);
  const Workload& workload = group.workloads[0];
  CompilePool pool(context.compile_settings(), usable_cores());
  const std::unique_ptr<VariantEvaluator> opened = VariantEvaluator::open(target, group, pool);
  if (!opened) throw InputError(target.describe(group.key) + ": " + kNoValidConfiguration);
  VariantEvaluator& evaluator = *opened;
  Configuration configuration = evaluator.incumbent().configuration;
  for (const auto& [slot, value] : assigned.of_parameters) configuration[slot] = value;
  AloneResult result{spec.name, spec.name_workload(workload),
                     spec.name_configuration(configuration)};
  if (const Expression* constraint =
          Space(target.spec, group.workloads, attributes).violated(configuration)) {
    throw InputError(fmt::format("{}: {} fails the constraint `{}`", constraint->origin(),
                                 to_text(result.configuration), constraint->text()));
  }

  const Contender contender = evaluator.submit({configuration})[0];
  std::unique_ptr<Worker> worker = worker_in_own_process(target.backend(), target.device.uuid);
  if (options.once) worker = std::make_unique<SingleLaunch>(std::move(worker));
  Lane lane(std::move(worker), pool, {}, target.device.is_cpu, 0);
  result.runs =
      options.once
          ? TrialRuns{evaluator.run(lane, Request::Action::check, contender, workload)}
          : evaluator.run_trial(lane, contender, workload, std::numeric_limits<double>::infinity());
  if (Reply& reply = result.runs.reply; reply.oracle_failed && !evaluator.is_incumbent(contender))
    reply.message = (spec.reference ? "the reference: " : "the default: ") + reply.message;
  return result;
}

}  // namespace tunewright::inline evaluate
