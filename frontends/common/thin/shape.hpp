#pragma once

#include <ranges>

#include <boost/preprocessor/control/iif.hpp>
#include <boost/preprocessor/punctuation/is_begin_parens.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include "config/json.hpp"
#include "messages/model/repo.hpp"

/// Turns records and reports into JSON, by the shapes that the `*_shapes.hpp` files declare.
///
/// A type has one shape, whichever front end prints it. A `…_view` is a record with what else its
/// JSON needs, or a shorter form of it.
namespace gitmem::inline common {

/// `GITMEM_SHAPE` defines it for each type.
template <class Record>
json shape_of(const Record& it) = delete;

template <class T>
json encoded(const T& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? encoded(*value) : json{};
  } else if constexpr (std::same_as<T, fs::path>) {
    return value.native();
  } else if constexpr (std::convertible_to<const T&, json>) {
    return value;
  } else if constexpr (requires { typename T::mapped_type; }) {
    json::members members;
    members.reserve(value.size());
    for (const auto& [key, each] : value)
      members.emplace_back(json{key}.text(), encoded(each));
    return json::object(members);
  } else if constexpr (std::ranges::range<T>) {
    return json::array(value, [](const auto& each) { return encoded(each); });
  } else {
    return shape_of(value);
  }
}

/// A report whose shape depends on what was asked, as a dry run's does.
template <class Request>
struct report_on : Request::report {
  const Request& asked;
};

template <class Request>
json encoded(const typename Request::report& report, const Request& asked) {
  return encoded(report_on<Request>{report, asked});
}

/// An array with `View{record, more...}` for each of the records.
template <class View>
json encoded_as(const auto& records, const auto&... more) {
  return json::array(records, [&](const auto& each) { return encoded(View{each, more...}); });
}

inline json or_null(std::string_view text) {
  return json::text_or_null(text);
}

double rounded(double figure, int decimals);

struct only_if {
  bool holds = true;
};

struct shape_entry {
  template <class T>
  shape_entry(std::string_view named, const T& shown, only_if condition = {})
      : key{named}, value{encoded(shown)}, is_present{condition.holds} {}
  template <class Record>
  explicit shape_entry(const Record& record) : value{encoded(record)} {}

  std::string_view key;  ///< Without one, the keys of `value` stand in its place.
  json value;
  bool is_present = true;
};

json object_of(std::initializer_list<shape_entry> entries);

}  // namespace gitmem::inline common

/// Declares the JSON object of a type. In its entries, `it` is the value at hand.
///
///     text                              the field of that name
///     ("fact_id", it.id)                a key and its value
///     ("note", it.note, only_if{…})     a key that may be left out
///     (it.commit)                       all the keys of another record
#define GITMEM_SHAPE(type, ...)                                                                \
  template <>                                                                                  \
  inline json shape_of([[maybe_unused]] const type& it) {                                      \
    return object_of(                                                                          \
        {BOOST_PP_SEQ_FOR_EACH(GITMEM_SHAPE_ENTRY, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}); \
  }
#define GITMEM_SHAPE_ENTRY(step, unused, entry) \
  BOOST_PP_IIF(BOOST_PP_IS_BEGIN_PARENS(entry), GITMEM_SHAPE_SPELT, GITMEM_SHAPE_FIELD)(entry),
#define GITMEM_SHAPE_SPELT(arguments) shape_entry arguments
#define GITMEM_SHAPE_FIELD(field) shape_entry(#field, it.field)
