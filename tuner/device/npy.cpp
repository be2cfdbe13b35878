#include "tuner/device/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "tuner/judge/patterns.h"
#include "tuner/support/errors.h"

namespace tunewright::inline device {
namespace {

class NpyFile {
 public:
  explicit NpyFile(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) fail("it cannot be read");
    if (read_bytes(6) != "\x93NUMPY") fail("this is not a .npy file");
    const bool short_header = read_bytes(2)[0] == 1;
    std::uint32_t length = 0;
    std::ranges::copy(read_bytes(short_header ? 2 : 4), reinterpret_cast<char*>(&length));
    if (length > kLongestHeader)
      fail(fmt::format("its header is over the limit of {} bytes", kLongestHeader));
    header_ = read_bytes(length);
    read_type();
    read_shape();
    count_ *= parts();
    column_major_ = field("fortran_order", ":", ",}").find("True") != std::string::npos;
  }

  std::uint64_t count() const { return count_; }

  std::vector<std::byte> read_as(ScalarType wanted) {
    if (is_complex_ && !info(wanted).is_float)
      fail("its complex numbers cannot be read as integers");
    const int bytes = encoding_of(type_).bytes;
    std::string data = read_bytes(count_ * bytes);
    for (std::size_t i = 0; big_endian_ && i < data.size(); i += bytes) {
      std::reverse(&data[i], &data[i] + bytes);
    }
    std::vector<std::byte> result(count_ * info(wanted).bytes);
    for (std::uint64_t i = 0; i < count_; ++i) {
      const std::uint64_t bits =
          load_element(data.data(), stored_index(i / parts()) * parts() + i % parts(), bytes);
      store_element(result.data(), i, encoding_of(wanted).bytes, convert(bits, wanted));
    }
    return result;
  }

 private:
  static constexpr std::size_t kLongestHeader = 65535, kMostDimensions = 64;

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(path_.string() + ": " + cause);
  }

  std::uint64_t parts() const { return is_complex_ ? 2 : 1; }

  std::string read_bytes(std::uint64_t count) {
    if (count > std::filesystem::file_size(path_)) fail("the file is cut short");
    std::string bytes(count, '\0');
    if (!file_.read(bytes.data(), static_cast<std::streamsize>(count)))
      fail("the file is cut short");
    return bytes;
  }

  // The text between `open` and one of `close`, after a key of the header's dictionary.
  std::string field(const std::string& key, std::string_view open, std::string_view close) const {
    const std::size_t at = header_.find("'" + key + "'");
    const std::size_t begin =
        at == std::string::npos ? at : header_.find_first_of(open, at + key.size() + 2);
    const std::size_t end =
        begin == std::string::npos ? begin : header_.find_first_of(close, begin + 1);
    if (end == std::string::npos) fail("its header lacks '" + key + "'");
    return header_.substr(begin + 1, end - begin - 1);
  }

  void read_type() {
    const std::string dtype = field("descr", "'[", "'");
    big_endian_ = dtype.starts_with('>');
    const std::string code = dtype.empty() ? dtype : dtype.substr(1);
    std::optional<ScalarType> type;
    if (code.size() == 2)
      type = find_scalar_type(fmt::format("{}{}", code[0], 8 * (code[1] - '0')));
    if (code == "b1") type = ScalarType::boolean;
    if (code == "V1") type = ScalarType::u8;  // or an 8-bit float of ml_dtypes
    is_complex_ = code == "c8" || code == "c16";
    if (is_complex_) type = code == "c8" ? ScalarType::f32 : ScalarType::f64;
    if (code == "V2") type = ScalarType::bf16;  // as ml_dtypes saves it
    if (!type) fail("its elements are not plain numbers, but '" + dtype + "'");
    type_ = *type;
  }

  void read_shape() {
    std::istringstream extents(field("shape", "(", ")"));
    // Python 2 wrote an L after each.
    for (std::uint64_t extent = 0; !(extents >> std::ws).eof(); extents.ignore(2, ',')) {
      if (!(extents >> extent)) fail("its shape is not a tuple of whole numbers");
      if (shape_.size() == kMostDimensions) {
        fail(fmt::format("its shape is over the limit of {} dimensions", kMostDimensions));
      }
      shape_.push_back(extent);
      if (__builtin_mul_overflow(count_, extent, &count_) ||
          count_ > std::filesystem::file_size(path_)) {
        fail("the file is cut short");
      }
    }
  }

  std::uint64_t stored_index(std::uint64_t index) const {
    if (!column_major_) return index;
    std::uint64_t stored = 0;
    for (std::size_t i = shape_.size(); i-- > 0; index /= shape_[i]) {
      stored = stored * shape_[i] + index % shape_[i];
    }
    return stored;
  }

  std::uint64_t convert(std::uint64_t bits, ScalarType wanted) const {
    // NumPy has no bf16 and no 8-bit floats, so their bits travel as u16 and u8.
    const bool is_fp8 = info(wanted).is_float && info(wanted).bytes == 1;
    if (type_ == wanted || (type_ == ScalarType::u16 && wanted == ScalarType::bf16) ||
        (type_ == ScalarType::u8 && is_fp8))
      return bits;
    const Encoding from = encoding_of(type_);
    if (info(wanted).is_float) return encode_float(decode(bits, from), encoding_of(wanted));
    try {
      const bool is_real = info(type_).is_float || (!from.is_signed && bits >> 63 != 0);
      if (is_real) return encode_value(decode(bits, from), wanted);
      return encode_value(
          from.is_signed ? sign_extended(bits, from.bytes) : static_cast<std::int64_t>(bits),
          wanted);
    } catch (const ExpressionError& error) {
      fail(fmt::format("it cannot be read as {}: {}", info(wanted).name, error.what()));
    }
  }

  std::filesystem::path path_;
  std::ifstream file_;
  std::string header_;
  ScalarType type_ = ScalarType::u8;
  bool is_complex_ = false;
  bool big_endian_ = false;
  bool column_major_ = false;
  std::vector<std::uint64_t> shape_;
  std::uint64_t count_ = 1;
};

}  // namespace

std::uint64_t count_npy_elements(const std::filesystem::path& file) {
  return NpyFile(file).count();
}

std::vector<std::byte> read_npy(const std::filesystem::path& file, ScalarType type) {
  return NpyFile(file).read_as(type);
}

}  // namespace tunewright::inline device
