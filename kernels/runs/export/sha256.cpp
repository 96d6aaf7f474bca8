#include "kernels/runs/export/sha256.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cstdio>
#include <memory>
#include <vector>

#include <fmt/ranges.h>

namespace grundy {

std::string sha256_of_file(const Path& path, const Settings& settings) {
  const auto check = [](bool succeeded) {
    if (!succeeded) throw Error("OpenSSL cannot compute SHA-256");
  };
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  check(context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw_file_error("read", path);
  const auto size = static_cast<Heap>(std::filesystem::file_size(path));
  std::vector<char> buffer(std::size_t{1} << 20);
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    settings.go_on({"SHA-256"}, std::ftell(file.get()), size);
    check(EVP_DigestUpdate(context.get(), buffer.data(), count) == 1);
  }
  if (std::ferror(file.get()) != 0) throw_file_error("read", path);

  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  check(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) == 1);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace grundy
