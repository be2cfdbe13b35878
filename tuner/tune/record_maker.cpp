#include "tuner/tune/record_maker.h"

#include <fmt/format.h>

#include "tuner/compile/fingerprint.h"

namespace tunewright::inline tune {

// The verdict also rests on the incumbent's code and, where a baseline stayed, on the variants'.
std::vector<SourceFile> RecordMaker::sources_behind(const Build& winner) const {
  std::vector<const Build*> builds{&winner, &finished(evaluator_.incumbent().build)};
  if (evaluator_.incumbent().is_baseline && !swept_.others.empty())
    builds.push_back(&finished(swept_.others[0].contender.build));
  for (const Build* build :
       evaluator_.host_functions(evaluator_.incumbent()).builds_that_shape_a_verdict())
    builds.push_back(build);
  return own_sources(*evaluator_.target().toolchains.host_code, builds);
}

CacheEntry RecordMaker::entry(const Contender& contender) const {
  const Spec& spec = evaluator_.target().spec;
  const Build& build = finished(contender.build);
  CacheEntry entry{.device = evaluator_.target().device.model,
                   .workload = evaluator_.group().key,
                   .parameters = evaluator_.parameters_of(contender),
                   .cold_cache = spec.cold_cache,
                   .in_graph = spec.in_graph,
                   .code_hash = build.compiled.code_hash,
                   .toolkit = evaluator_.toolchain().description().version,
                   .sources = sources_behind(build),
                   .build_hash = evaluator_.host_functions(contender).build_hash_with(build),
                   .no_reference = evaluator_.incumbent_is_oracle()};
  if (spec.launch && !contender.is_baseline && build.compiled.resources)
    entry.static_shared_bytes = build.compiled.resources->shared_bytes;
  entry.fingerprint = fingerprint_of(spec, entry.sources);
  return entry;
}

Failure RecordMaker::failure(const Contender& contender, const Workload& workload, Span span,
                             const Reply& reply, bool of_default) {
  if (!of_incumbent_) of_incumbent_ = entry(evaluator_.incumbent());
  const NamedValues named = evaluator_.target().spec.name_workload(workload);
  CacheEntry record{.device = of_incumbent_->device,
                    .workload = of_incumbent_->workload,
                    .parameters = evaluator_.parameters_of(contender),
                    .span = std::move(span),
                    .cold_cache = of_incumbent_->cold_cache,
                    .in_graph = of_incumbent_->in_graph,
                    .fingerprint = of_incumbent_->fingerprint,
                    .toolkit = of_incumbent_->toolkit,
                    .sources = of_incumbent_->sources,
                    .build_hash = finished(contender.build).compiled.build_hash,
                    .no_reference = of_incumbent_->no_reference};
  for (auto& [axis, value] : record.workload) value = *find_value(named, axis);
  const std::string who =
      of_default && !contender.is_baseline ? "the default" : evaluator_.describe(contender);
  Failure failure = failure_for(std::move(record), who, named, reply.status);
  failure.of_default = of_default;
  return failure;
}

Failure failure_for(CacheEntry record, const std::string& who, const NamedValues& workload,
                    Status status) {
  return {std::move(record),
          fmt::format("{} failed at {} ({})", who, to_text(workload), name_of(status)), false,
          status == Status::wrong_result || status == Status::crashed};
}

Standing standing_of(const VariantEvaluator& evaluator, const Contender& contender,
                     std::optional<double> time_ms) {
  const Resources resources = finished(contender.build).compiled.resources.value_or(Resources());
  return {evaluator.parameters_of(contender), time_ms, resources.registers, resources.spill_bytes};
}

}  // namespace tunewright::inline tune
