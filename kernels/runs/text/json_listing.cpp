// Values in a JSON object, through the events of nlohmann's parser, so that memory stays flat.
#include <istream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "grundy/errors.h"
#include "kernels/runs/text/listing.h"

namespace grundy {
namespace {

// The parser's source as well: it gets a line at a time, so that each value knows its own.
class JsonListing : public nlohmann::json::json_sax_t, std::streambuf {
 public:
  explicit JsonListing(Listing& listing) : listing_(listing) {}

  void read() {
    std::istream text(this);
    while (!done_ && sgetc() != EOF)
      nlohmann::json::sax_parse(text, this, nlohmann::json::input_format_t::json, false, true);
    if (!done_) throw InputError(listing_.input.name() + " has no values; expected a JSON list named \"values\"");
  }

  bool null() override { return scalar("null"); }
  bool boolean(bool truth) override { return scalar(fmt::to_string(truth)); }
  bool number_integer(number_integer_t number) override { return scalar(fmt::to_string(number)); }
  bool number_unsigned(number_unsigned_t number) override { return scalar(fmt::to_string(number)); }
  bool number_float(number_float_t /*number*/, const string_t& text) override { return scalar(text); }
  bool string(string_t& text) override {
    return lost_ && depth_ == 0 && key_ != "first_heap" ? key(text) : scalar(text);
  }
  bool binary(binary_t& /*bytes*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return scalar("{"); }
  bool end_object() override { return true; }

  bool key(string_t& name) override {
    key_ = name;
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    if (any_value_) return scalar("[");
    if (key_ == "values") ++depth_;
    return true;
  }

  bool end_array() override { return !(done_ = depth_ > 0 && --depth_ == 0); }

  // People leave a comma after the last value, and Python writes NaN in other fields. Neither puts a value in doubt.
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    done_ = depth_ > 0 && std::string_view(error.what()).find("unexpected ']'") != std::string_view::npos;
    if (done_) return false;
    if (depth_ > 0)
      listing_.fail(sgetc() == EOF ? "the list of values is cut short" : "the list of values is not JSON");
    if (key_ == "first_heap" && !lost_) listing_.fail("\"first_heap\" is not JSON");
    lost_ = true;
    return false;
  }

 private:
  bool scalar(std::string_view text) {
    if (depth_ > 0) {
      any_value_ = true;
      listing_.add_value(text);
    } else if (key_ == "first_heap") {
      listing_.add_heap(text);
      if (lost_) key_.clear();
    } else {
      key_.clear();
    }
    return true;
  }

  int_type underflow() override {
    if (egptr() != eback() && egptr()[-1] == '\n') ++listing_.line;
    listing_.input.skip(egptr() - eback());
    const std::string_view text = listing_.input.ahead();
    char* const first = const_cast<char*>(text.data());
    setg(first, first, first + std::min(text.size(), std::min(text.find('\n'), text.size()) + 1));
    return text.empty() ? traits_type::eof() : traits_type::to_int_type(*first);
  }

  Listing& listing_;
  std::string key_;
  int depth_ = 0;  // within the values
  bool any_value_ = false;
  bool lost_ = false;  // the parser has started again after an error, and no longer tells names from other text
  bool done_ = false;
};

}  // namespace

void read_json_listing(Listing& listing) { JsonListing(listing).read(); }

}  // namespace grundy
