// The module grundy._core. python/grundy/_core.pyi states its types, and the package gives it to users.
#include <algorithm>
#include <atomic>
#include <future>

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "kernels/library/library.h"
#include "kernels/library/option_table.h"
#include "kernels/rules/numbers.h"
#include "python/bindings/call.h"
#include "workflow/played.h"
#include "workflow/publish/figure_data.h"
#include "workflow/publish/folder_check.h"
#include "workflow/publish/run_arrays.h"
#include "workflow/run/early_warnings.h"
#include "workflow/run/runner.h"
#include "workflow/run/wording.h"
#include "workflow/store/run_folder.h"
#include "workflow/store/run_reader.h"
#include "workflow/system/limits.h"
#include "workflow/text/set_file.h"

namespace grundy::python {
namespace {

constexpr Heap kReadBetweenPolls = Heap{1} << 22;
constexpr Heap kSmallArray = Heap{1} << 18;  // values; not worth a look at the system's limits

// By the buffer protocol, so that the module does not depend on numpy's version.
template <class Cell = Value>
std::span<Cell> cells_of(const py::buffer_info& array) {
  if (array.ndim != 1 || array.itemsize != sizeof(Cell) || (array.size > 1 && array.strides[0] != sizeof(Cell))) {
    throw py::type_error("expected a plain array of " + std::to_string(8 * sizeof(Cell)) + "-bit integers");
  }
  return {static_cast<Cell*>(array.ptr), static_cast<std::size_t>(array.size)};
}

// The system grants an array that it cannot fill, and then kills the process.
void require_room(Heap count) {
  if (count <= kSmallArray) return;
  const auto most = static_cast<Heap>(default_memory_cap({}) / sizeof(Value));
  if (count <= most) return;
  throw MemoryError("an array of " + with_commas(count) + " values is too large: memory holds " + with_commas(most) +
                        "; take them in parts, from a run",
                    std::min(count, kMaxHeap / 2) * sizeof(Value));
}

void compute(const std::string& name, Heap first, const py::buffer& array, bool misere, Threads threads,
             py::object progress) {
  Call call(std::move(progress));
  const py::buffer_info held = array.request(true);
  const std::span<Value> values = cells_of(held);
  call.perform([&] {
    Settings settings = settings_for(threads, [&] { return call.should_stop(); });
    settings.memory_bytes -= std::min<std::uint64_t>(values.size_bytes(), settings.memory_bytes - 1);
    const Notice warn = [&](const std::string& line) { call.warn(line); };
    EarlyWarnings warnings(first + std::ssize(values) - 1, settings.memory_bytes);
    (misere ? fill_misere_values : fill_values)(
        read_game(name, warn), first, values, settings, [&](Heap proved) { call.note_proved(proved); },
        [&](const Sequence& sequence) { warnings.watch(sequence, settings, warn); });
  });
}

std::optional<Value> value_of_table(const py::buffer& table, const py::buffer& earlier) {
  const py::buffer_info held = table.request();
  if (held.ndim != 2 || held.itemsize != sizeof(Heap)) throw py::type_error("expected a table of 64-bit integers");
  return value_by_options(
      {static_cast<const std::byte*>(held.ptr), held.shape[0], held.shape[1], held.strides[0], held.strides[1]},
      cells_of(earlier.request()));
}

Path extend(const std::string& name, const std::optional<Path>& out, RunRequest request, Threads threads,
            std::optional<std::uint64_t> memory, const std::optional<std::string>& simd, py::object progress) {
  Call call(std::move(progress), simd);
  const Game game = read_game(name, [&](const std::string& line) { call.warn(line); });
  Path folder = out.value_or(default_folder(game));
  request.settings = settings_for(threads, [&] { return call.should_stop(); });
  request.settings.memory_bytes = memory.value_or(request.settings.memory_bytes);
  request.progress = [&](Heap proved) { call.note_proved(std::min(proved, request.to + 1)); };
  request.notice = [&](const std::string& line) { call.warn(line); };
  EarlyWarnings warnings(request.to, request.settings.memory_bytes);
  request.forecast = [&](const Forecast& forecast) { warnings.consider(forecast, request.notice); };

  // Another thread may change the working directory.
  if (!folder.empty()) folder = std::filesystem::absolute(folder);
  call.perform([&] {
    const RunSummary summary = extend_run(game, folder, request);
    request.progress(summary.statistics.size);
    if (summary.headway == Headway::kStalled) call.warn("made no progress: the time ran out while it was preparing");
  });
  return folder;
}

// The check has a thread of its own. Only the calling thread can see Ctrl-C, and as one of the checkers it might wait
// for days on another.
std::string verify(VerifyRequest request, Threads threads) {
  Call call;
  std::atomic<bool> stop = false;
  std::vector<std::string> notices;
  request.settings = settings_for(threads, [&] { return stop.load(); });
  request.notice = [&](const std::string& line) { notices.push_back(line); };
  if (!request.folder.empty()) request.folder = std::filesystem::absolute(request.folder);
  std::string json;
  call.perform([&] {
    std::future<Verdict> verdict = std::async(std::launch::async, [&] {
      Team alone(nullptr);
      return verify_folder(request, alone);
    });
    while (verdict.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) stop = call.should_stop();
    for (const std::string& line : notices) call.warn(line);
    json = verdict_json(verdict.get());
  });
  return json;
}

std::string play(const Path& name, std::vector<std::string> position, bool all, bool misere, Threads threads,
                 py::object progress) {
  Call call(std::move(progress));
  std::string json;
  call.perform([&] {
    json = played_json(play_position({name.string(), std::move(position), all,
                                      settings_for(threads, [&] { return call.should_stop(); }),
                                      [&](const std::string& line) { call.warn(line); },
                                      [&](const Game&, Heap proved, Heap) { call.note_proved(proved); }, misere}));
  });
  return json;
}

// One thread at a time may use it. It never calls HDF5 with the GIL: h5py may hold HDF5's lock while it waits for that.
class Reader {
 public:
  Reader(const Path& folder, Threads threads) {
    perform([&] {
      writer_ = writer_of(folder);
      Settings settings = settings_for(threads, [this] { return call_->should_stop(); });
      run_.emplace(folder.empty() ? folder : std::filesystem::absolute(folder), std::move(settings));
      summary_.emplace(current_summary(*run_));
    });
  }
  ~Reader() {
    PyThreadState* const state = PyEval_SaveThread();
    run_.reset();
    PyEval_RestoreThread(state);
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  std::string summary() const { return summary_json(summary_.value(), writer_.has_value()); }
  Facts facts() const { return summary_facts(summary_.value(), writer_); }
  Heap last_known() const { return run_->last_known(); }
  void require(Heap heap) const { run_->require(heap); }

  std::string figures(Heap first, Heap last, bool linear) {
    return result_of([&] { return figure_data(*run_, {first, last}, linear); });
  }

  PackedArray rows(const std::string& table, Heap first, Heap last) {
    return result_of([&] { return array_of_rows(*run_, parse_table(table), {first, last + 1}); });
  }

  PackedArray positions(Value value, Heap first, Heap last) {
    return result_of([&] { return array_of_positions(*run_, value, {first, last + 1}); });
  }

  PackedArray counts(Heap first, Heap last) {
    return result_of([&] { return array_of_counts(*run_, {first, last + 1}); });
  }

  void read_at(const py::buffer& heaps, const py::buffer& array) {
    const py::buffer_info held_heaps = heaps.request();
    const py::buffer_info held = array.request(true);
    if (held_heaps.size != held.size) throw py::type_error("expected a place for each heap");
    perform([&] { read_scattered(*run_, cells_of<Heap>(held_heaps), cells_of(held)); });
  }

  void read(Heap first, const py::buffer& array) {
    const py::buffer_info held = array.request(true);
    const std::span<Value> values = cells_of(held);
    perform([&] {
      for (Heap done = 0; done < std::ssize(values) && !call_->should_stop(); done += kReadBetweenPolls) {
        run_->read(first + done, values.subspan(done, std::min(kReadBetweenPolls, std::ssize(values) - done)));
      }
    });
  }

 private:
  void perform(const std::function<void()>& work) {
    Call call;
    call_ = &call;
    call.perform(work);
  }

  template <class Work>
  std::invoke_result_t<Work> result_of(const Work& work) {
    std::optional<std::invoke_result_t<Work>> result;
    perform([&] { result.emplace(work()); });
    return std::move(result).value();
  }

  Call* call_ = nullptr;  // valid only within `perform`
  std::optional<RunWriter> writer_;
  std::optional<RunSummary> summary_;
  std::optional<RunReader> run_;
};

void raise(const char* type, const std::exception& error, const auto&... details) {
  const py::str message = with_keywords(failure_text(error));
  const py::object kind = py::module_::import("grundy.errors").attr(type);
  PyErr_SetObject(kind.ptr(), kind(message, details...).ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const MemoryError& error) {
    raise("MemoryError", error, error.needed_bytes());
  } catch (const std::bad_alloc& error) {
    raise("MemoryError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  watch_exit_and_forks();
  py::register_local_exception_translator(translate);

  module.attr("version") = GRUNDY_VERSION;
  module.def("parse_count", parse_count);
  module.def("parse_duration", parse_duration);
  module.def("parse_size", parse_size);
  module.def("parse_keep", parse_keep);
  py::enum_<Keep>(module, "Keep").value("all", Keep::kAll).value("waypoints", Keep::kWaypoints);
  py::class_<RunRequest>(module, "RunRequest")
      .def(py::init())
      .def_readwrite("to", &RunRequest::to)
      .def_readwrite("keep", &RunRequest::keep)
      .def_readwrite("find_period", &RunRequest::find_period)
      .def_readwrite("verify", &RunRequest::verify)
      .def_readwrite("checkpoint_seconds", &RunRequest::checkpoint_seconds)
      .def_readwrite("max_seconds", &RunRequest::max_seconds);
  module.attr("max_samples") = kMaxSamples;
  py::class_<VerifyRequest>(module, "VerifyRequest")
      .def(py::init())
      .def_readwrite("folder", &VerifyRequest::folder)
      .def_readwrite("samples", &VerifyRequest::samples)
      .def_readwrite("full", &VerifyRequest::full)
      .def_readwrite("again", &VerifyRequest::again)
      .def_readwrite("start", &VerifyRequest::from)
      .def_readwrite("to", &VerifyRequest::to);
  py::class_<PackedArray>(module, "PackedArray", py::buffer_protocol()).def_buffer([](const PackedArray& array) {
    return py::buffer_info(reinterpret_cast<std::uint8_t*>(array.bytes().data()), std::ssize(array.bytes()));
  });
  module.def("require_room", require_room);
  module.def("compute", compute);
  module.def("value_of_table", value_of_table);
  module.def("extend", extend);
  module.def("verify", verify);
  module.def("play", play);
  py::class_<Reader>(module, "Reader")
      .def(py::init<const Path&, Threads>())
      .def("summary", &Reader::summary)
      .def("facts", &Reader::facts)
      .def("figures", &Reader::figures)
      .def("last_known", &Reader::last_known)
      .def("require", &Reader::require)
      .def("rows", &Reader::rows)
      .def("positions", &Reader::positions)
      .def("counts", &Reader::counts)
      .def("read_at", &Reader::read_at)
      .def("read", &Reader::read);
}

}  // namespace grundy::python
