#include "kernels/runs/export/data_set.h"

#include <algorithm>

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "kernels/runs/store/certificate_file.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

namespace fs = std::filesystem;

// A list of heaps that would be longer than this stops where the values do.
constexpr std::uint64_t kLongestList = 1'000'000;

// Takes its files away again unless it is finished.
class NewFolder {
 public:
  explicit NewFolder(Path path) : path_(std::move(path)), existed_(fs::exists(path_)) { make_folder(path_); }
  NewFolder(const NewFolder&) = delete;
  NewFolder& operator=(const NewFolder&) = delete;

  ~NewFolder() {
    if (finished_) return;
    std::error_code ignored;
    for (const Path& file : files_) fs::remove(file, ignored);
    if (!existed_) fs::remove(path_, ignored);
  }

  Path add(const std::string& name) { return files_.emplace_back(path_ / name); }

  // Lists every file in SHA256SUMS, as sha256sum would. It comes last, so a folder that has it is whole.
  void finish(std::vector<DataFile> files) {
    std::ranges::sort(files, {}, &DataFile::name);
    std::string sums;
    for (const DataFile& file : files) sums += file.sha256 + "  " + file.name + '\n';
    write_file_atomically(add("SHA256SUMS"), sums);
    finished_ = true;
  }

 private:
  Path path_;
  bool existed_;
  std::vector<Path> files_;
  bool finished_ = false;
};

// The size and the SHA-256 are of the file as it is on disk.
DataFile measured(const Path& path, const Settings& settings, std::optional<Table> table = {}, Heap last_heap = 0) {
  const auto check = [&](bool succeeded) {
    if (!succeeded) throw Error("cannot compute the SHA-256 of " + shown(path));
  };
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  check(context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1);
  const std::uint64_t size = fs::file_size(path);
  Heap done = 0;
  check(read_file_in_pieces(path, [&](std::string_view piece) {
    settings.go_on({"SHA-256"}, done += std::ssize(piece), static_cast<Heap>(size));
    check(EVP_DigestUpdate(context.get(), piece.data(), piece.size()) == 1);
  }));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  check(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) == 1);
  return {path.filename(), table, last_heap, size, fmt::format("{:02x}", fmt::join(digest, ""))};
}

}  // namespace

void require_new_folder(const Path& folder) {
  std::error_code ignored;
  if (folder.empty()) throw InputError(setting_text("output") + " is empty; name a new folder");
  if (fs::exists(folder, ignored) && !(fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored))) {
    throw InputError(shown(folder) + " exists and is not an empty folder; name a new one");
  }
}

void write_data_set(RunReader& run, DataSet& set, const Path& folder) {
  require_new_folder(folder);
  NewFolder out(folder);
  const auto add_table = [&](Table table, Heap last_heap, const ExportFormat& format) {
    const Path path = out.add(name_of(table).append(format.extension));
    write_table_file(run, table, {0, last_heap + 1}, format, path);
    set.files.push_back(measured(path, run.settings(), table, last_heap));
  };
  const auto add_text = [&](const std::string& name, const std::string& text) {
    const Path path = out.add(name);
    write_file_atomically(path, text);
    return measured(path, run.settings());
  };

  const ExportFormat csv = choose_format(Table::kRecords, "csv", {});
  const Heap last = std::max(run.last_heap(), set.last_value);
  const auto end_of_list = [&](std::uint64_t length) { return length <= kLongestList ? last : set.last_value; };
  add_table(Table::kValues, set.last_value, set.format);
  add_table(Table::kRecords, last, csv);
  add_table(Table::kHistogram, last, csv);
  add_table(Table::kZeros, end_of_list(run.statistics().values.front().total()), csv);
  if (const auto rare = run.statistics().rare(run.game())) add_table(Table::kRare, end_of_list(rare->count), csv);
  if (const auto& proof = run.summary().period) {
    set.files.push_back(add_text(kCertificateFile, certificate_json(run.game(), *proof)));
  }

  std::vector<DataFile> files = set.files;
  files.push_back(add_text("datapackage.json", data_package(run.summary(), set)));
  files.push_back(add_text("README.md", data_readme(run.summary(), set)));
  out.finish(files);
}

}  // namespace grundy
