#include "tuner/evaluate/audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/device/profiler_range.h"
#include "tuner/evaluate/race.h"
#include "tuner/support/clock.h"

namespace tunewright::inline evaluate {
namespace {

constexpr std::size_t kAllocatorAlignment = 256;

class Audit {
 public:
  Audit(const VariantEvaluator& evaluator, Lane& lane, std::span<const Contender* const> contenders,
        const Workload& workload, AuditFindings& findings)
      : evaluator_(evaluator),
        lane_(lane),
        contenders_(contenders),
        workload_(workload),
        findings_(findings) {}

  void run() {
    vary_data();
    const Backend& backend = evaluator_.target().backend();
    if (backend.takes_any_address) misalign();
    if (backend.has_unmapped_pages) use_page_edges();
    variation_.layout = {.generation = variation_.layout.generation};
    if (backend.has_streams) {
      require("when only the stream that it is given orders its work",
              "Launch all work on that stream, or join other streams to it with events",
              Request::Action::check_stream);
    }
    require("in one of many launches on the same data",
            "Look for a race, or for a counter that overflows", Request::Action::check_many);
  }

 private:
  void vary_data() {
    constexpr const char* kKeepsState = "It must keep nothing from one call for the next";
    variation_ = {.data = {.draw = 1}, .copy = 1, .precedes_oracle = true};
    require("alone in a new process", "It must not rely on what other code has left behind");
    variation_.precedes_oracle = false;
    variation_.data = {.draw = 2, .outliers = findings_.needs_outliers};
    require("with new data in the same buffers", findings_.needs_outliers ? "" : kKeepsState);
    const auto is_poisoned = [](Role role) { return role == Role::out || role == Role::scratch; };
    for (const CheckData::Poison poison : {CheckData::Poison::high, CheckData::Poison::low}) {
      if (std::ranges::none_of(evaluator_.target().spec.arguments, is_poisoned, &Argument::role))
        break;
      variation_.data.poison = poison;
      require("when its outputs and scratch hold other values at the start",
              "If its callers clear a buffer first, add `clear: true` to that buffer");
    }
    variation_.layout.generation = 1;
    require("with its buffers at new addresses", kKeepsState);
    for (int draw = 3; findings_.needs_outliers && draw <= 4; ++draw) {
      variation_.data.draw = draw;
      require("with new data in the same buffers", "");
    }
  }

  Reply check(const Contender& contender, Request::Action action = Request::Action::check) {
    const double started = now_seconds();
    Reply reply = evaluator_.run(lane_, action, contender, workload_, variation_);
    if (action == Request::Action::check)
      findings_.check_seconds = std::max(findings_.check_seconds, now_seconds() - started);
    return reply;
  }

  void judge(const Contender& contender, Reply reply, std::string_view when,
             std::string_view advice) {
    const char* outliers =
        variation_.data.outliers ? ", on inputs with one high and one low outlier" : "";
    reply.message = fmt::format("{}{}: {}{}{}", when, outliers, reply.message,
                                advice.empty() ? "" : "\n", advice);
    try {
      require_ok(evaluator_, contender, workload_, std::move(reply));
    } catch (Disqualified& fault) {
      fault.in_audit = true;
      throw;
    }
  }

  void require(std::string_view when, std::string_view advice,
               Request::Action action = Request::Action::check) {
    for (const Contender* contender : contenders_)
      judge(*contender, check(*contender, action), when, advice);
  }

  Reply check_with(const Contender& contender, const std::vector<std::size_t>& alignments) {
    variation_.layout.alignments = tightest_layout(evaluator_, contender, {alignments}).alignments;
    return check(contender);
  }

  // Raises all buffers together until the contender passes, then lowers each that it can.
  std::vector<std::size_t> alignments_needed_by(const Contender& contender) {
    const std::vector<std::size_t> least =
        tightest_layout(evaluator_, contender, findings_).alignments;
    std::vector<std::size_t> needed = least;
    const auto passes = [&] { return check_with(contender, needed).status == Status::ok; };
    for (std::size_t floor = 2; floor <= kAllocatorAlignment; floor *= 2) {
      const std::vector<std::size_t> before = needed;
      for (std::size_t& bytes : needed) bytes = bytes == 0 ? 0 : std::max(bytes, floor);
      if (needed != before && passes()) break;
    }
    for (std::size_t i = 0; i < needed.size(); ++i) {
      const std::size_t raised = std::exchange(needed[i], least[i]);
      if (raised != least[i] && (needed == least || !passes())) needed[i] = raised;
    }
    return needed;
  }

  std::string advice_on_alignment(const Contender& contender) {
    const std::vector<std::size_t> least =
        tightest_layout(evaluator_, contender, findings_).alignments;
    const std::vector<std::size_t> needed = alignments_needed_by(contender);
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < needed.size(); ++i) {
      if (needed[i] != least[i])
        lines.push_back(fmt::format("`alignment: {}` to '{}'", needed[i],
                                    evaluator_.target().spec.arguments[i].name));
    }
    if (lines.empty()) return "";
    return fmt::format("If its callers promise more, add {}", fmt::join(lines, " and "));
  }

  void misalign() {
    for (const Contender* contender : contenders_) {
      if (evaluator_.is_incumbent(*contender) &&
          check_with(*contender, findings_.alignments).status != Status::ok)
        findings_.alignments = alignments_needed_by(*contender);
    }
    for (const Contender* contender : contenders_) {
      const Reply reply = check_with(*contender, findings_.alignments);
      if (reply.status == Status::ok) continue;
      judge(*contender, reply, "with its pointers aligned no more than callers must align them",
            advice_on_alignment(*contender));
    }
  }

  void use_page_edges() {
    for (const auto edge : {Layout::PageEdge::after_inputs, Layout::PageEdge::before_inputs}) {
      variation_.layout.page_edge = edge;
      const bool after = edge == Layout::PageEdge::after_inputs;
      for (const Contender* contender : contenders_) {
        judge(*contender, check_with(*contender, findings_.alignments),
              after ? "when its inputs end at an unmapped page"
                    : "when its inputs start at an unmapped page",
              "It reads outside a buffer. If its callers pad that buffer, add the padding to its "
              "`size`");
      }
    }
  }

  const VariantEvaluator& evaluator_;
  Lane& lane_;
  std::span<const Contender* const> contenders_;
  const Workload& workload_;
  AuditFindings& findings_;
  Variation variation_;
};

}  // namespace

Layout tightest_layout(const VariantEvaluator& evaluator, const Contender& contender,
                       const AuditFindings& findings) {
  Layout layout;
  const Target& target = evaluator.target();
  if (target.backend().has_unmapped_pages) layout.page_edge = Layout::PageEdge::after_inputs;
  if (!target.backend().takes_any_address) return layout;
  const std::vector<BoundArgument> arguments =
      evaluator.arguments(contender, evaluator.group().workloads[0]);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool has_pointer = arguments[i].role != Role::scalar && arguments[i].passed;
    const auto promised = static_cast<std::size_t>(target.spec.arguments[i].alignment.value_or(0));
    const std::size_t needed = findings.alignments.empty() ? 0 : findings.alignments[i];
    layout.alignments.push_back(
        has_pointer ? std::max({arguments[i].data_type().alignment(), promised, needed}) : 0);
  }
  return layout;
}

NamedValues assumed_alignments(const VariantEvaluator& evaluator, const Contender& contender,
                               const AuditFindings& findings) {
  const std::vector<BoundArgument> arguments =
      evaluator.arguments(contender, evaluator.group().workloads[0]);
  const std::vector<std::size_t> bytes = tightest_layout(evaluator, contender, findings).alignments;
  NamedValues assumed;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] > info(arguments[i].type).bytes)
      assumed.emplace_back(arguments[i].name, static_cast<std::int64_t>(bytes[i]));
  }
  std::ranges::sort(assumed);
  return assumed;
}

void audit(const VariantEvaluator& evaluator, Lane& lane,
           std::span<const Contender* const> contenders, AuditFindings& findings) {
  const ProfilerRange range("audit");
  lane.restart();
  for (const Workload& workload : evaluator.group().workloads)
    Audit(evaluator, lane, contenders, workload, findings).run();
}

}  // namespace tunewright::inline evaluate
