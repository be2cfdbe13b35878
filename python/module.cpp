// The extension `tunewright._native`. The package around it has the names that users call.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>

#include "python/kernel.h"
#include "python/reference.h"
#include "tuner/api/api.h"
#include "tuner/api/export.h"
#include "tuner/api/recorded_sweeps.h"
#include "tuner/api/tune_json.h"
#include "tuner/cluster/job.h"
#include "tuner/expression/suggest.h"
#include "tuner/report/status_line.h"
#include "tuner/spec/select.h"
#include "tuner/support/errors.h"

namespace tunewright::python {
namespace {

namespace nb = nanobind;

struct TuneRequest : TuneOptions {
  fs::path spec;
  std::vector<std::string> workloads;
  std::vector<fs::path> warm_start;
  std::optional<std::string> strategy_name;
  std::string reference_version;
};

// One command. It runs without the GIL, and `tell` hears of its progress and warnings.
class Session {
 public:
  Session(const fs::path& program, nb::callable tell)
      : tell_(std::move(tell)),
        context_(
            standard_backends(), program,
            {[this](const Progress& progress) { say("progress", describe_progress(progress)); },
             [this](const std::string& message) { say("warning", message); }}) {}

  void stop() { context_.stop.request(); }

  std::string tune(TuneRequest request, nb::handle reference) const {
    const bool has_reference = !reference.is_none();
    const nb::gil_scoped_release others_may_run;
    std::vector<Spec> specs = context_.read_specs({request.spec});
    choose_workloads(specs, request.workloads);
    if (request.strategy_name) request.strategy = strategy_named(*request.strategy_name);
    request.archives = read_archives(request.warm_start, context_.listener);
    std::optional<ReferenceServer> server;
    if (has_reference) {
      server.emplace([reference](std::vector<ServedArgument>& arguments) {
        call_reference(reference, arguments);
      });
      server->serve(specs[0], request.reference_version);
    }
    return compact_json(summary_json(tune_specs(specs, job_peers(), request, context_)));
  }

  std::string write(const ExportRequest& request) const {
    const nb::gil_scoped_release others_may_run;
    const ExportResult result = export_results(request, context_);
    if (result.wrote == ExportResult::Wrote::nothing)
      throw InputError("there are no winners to export");
    Json::Value json;
    json["output"] = request.output.string();
    json["kernels"] = result.kernels;
    json["entries"] = result.entries;
    json["served"] = result.served;
    return compact_json(json);
  }

  Kernel load(const fs::path& spec, const std::optional<fs::path>& cache) const {
    const nb::gil_scoped_release others_may_run;
    return Kernel(load_kernel_library(spec, cache, context_));
  }

 private:
  static StrategyKind strategy_named(const std::string& name) {
    const auto* found = std::ranges::find(kStrategyNames, name);
    if (found == kStrategyNames.end())
      throw InputError(
          unknown_name("strategy", name, {kStrategyNames.begin(), kStrategyNames.end()}));
    return static_cast<StrategyKind>(found - kStrategyNames.begin());
  }

  // A compiler's log need not be UTF-8.
  void say(const char* kind, const std::string& text) const {
    const nb::gil_scoped_acquire python;
    tell_(kind, nb::bytes(text.data(), text.size()));
  }

  nb::callable tell_;
  Context context_;
};

void raise_as(const char* type, const std::exception& error) {
  const nb::object text = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(nb::module_::import_("tunewright._errors").attr(type).ptr(), text.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const ExpressionError& error) {
    raise_as("InputError", error);
  } catch (const EnvironmentError& error) {
    raise_as("MachineError", error);
  }
}

void declare(nb::module_& module) {
  module.attr("version") = TUNEWRIGHT_VERSION;
  nb::set_leak_warnings(false);  // a kernel in a global variable is no leak
  nb::register_exception_translator(translate);

  const std::array<PyType_Slot, 2> slots{
      {{Py_tp_call, reinterpret_cast<void*>(&Kernel::call)}, {}}};
  nb::class_<Kernel>(module, "Kernel", nb::type_slots(slots.data()))
      .def("__repr__", &Kernel::describe);

  nb::class_<TuneRequest>(module, "TuneRequest")
      .def(nb::init())
      .def_rw("spec", &TuneRequest::spec)
      .def_rw("database", &TuneRequest::database)
      .def_rw("budget", &TuneRequest::budget)
      .def_rw("time_limit", &TuneRequest::time_limit_seconds)
      .def_rw("seed", &TuneRequest::seed)
      .def_rw("jobs", &TuneRequest::jobs)
      .def_rw("devices", &TuneRequest::devices)
      .def_rw("workloads", &TuneRequest::workloads)
      .def_rw("warm_start", &TuneRequest::warm_start)
      .def_rw("strategy", &TuneRequest::strategy_name)
      .def_rw("reference_version", &TuneRequest::reference_version);

  nb::class_<ExportRequest>(module, "ExportRequest")
      .def(nb::init())
      .def_rw("output", &ExportRequest::output)
      .def_rw("databases", &ExportRequest::databases)
      .def_rw("kernels", &ExportRequest::kernels)
      .def_rw("max_variants", &ExportRequest::max_variants)
      .def_rw("replace", &ExportRequest::replace);

  nb::class_<Session>(module, "Session")
      .def(nb::init<const fs::path&, nb::callable>())
      .def("stop", &Session::stop)
      .def("tune", &Session::tune, nb::arg("request"), nb::arg("reference").none())
      .def("export", &Session::write)
      .def("load", &Session::load, nb::arg("spec"), nb::arg("cache").none());
}

}  // namespace
}  // namespace tunewright::python

NB_MODULE(_native, module) { tunewright::python::declare(module); }  // NOLINT: nanobind's macro
