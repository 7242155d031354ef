#include "options.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <iostream>
#include <sstream>

#include <boost/program_options.hpp>
#include <fmt/ranges.h>

#include "printing.hpp"
#include "warpgauge/bench/parameters.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::tools {

namespace po = boost::program_options;

namespace {

/// Boost would take the next option for the value of one that has none.
void require_value(const po::option& option) {
  const Arguments& words = option.original_tokens;
  if (words.size() < 2 || !(words[1].starts_with("--") || words[1] == "-h")) return;
  throw UsageError(
      fmt::format("{0} needs a value; if that is really {1}, write {0}={1}", words[0], words[1]));
}

/// 16,777,216 may be three values or one. With a group such as 000, it can only be meant as one.
void warn_of_digit_groups(const Arguments& values, const std::string& typed, bool may_be_large) {
  const auto is_group = [](const std::string& value) {
    return value.size() == 3 && value.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto is_padded = [&](const std::string& value) {
    return is_group(value) && value[0] == '0';
  };
  const std::string joined = fmt::to_string(fmt::join(values, ""));
  if (std::any_of(values.begin() + 1, values.end(), is_padded)) {
    throw UsageError(fmt::format("{}: commas separate values, so write a number without them: {}",
                                 typed, joined));
  }
  if (may_be_large && values.size() > 1 && values[0].size() <= 3 &&
      std::all_of(values.begin() + 1, values.end(), is_group)) {
    print_to(stderr, "{} is read as {} values. For one number, write {}.\n", typed, values.size(),
             joined);
  }
}

}  // namespace

struct Options::Parser {
  std::string usage;
  std::string about;
  std::string example;
  std::deque<po::options_description> sections{};
  Arguments operands{};

  auto add() { return sections.back().add_options(); }
};

Options::Options(std::string usage, std::string about, std::string example)
    : parser_(new Parser{std::move(usage), std::move(about), std::move(example)}) {
  section("Options");
  parser_->add()("help,h", "show this help");
}

Options::~Options() = default;

void Options::section(const std::string& heading) {
  constexpr unsigned line_length = 100;
  parser_->sections.emplace_back(heading, line_length, line_length / 2);
}

void Options::flag(const char* name, bool& value, const char* help) {
  parser_->add()(name, po::bool_switch(&value), help);
}

void Options::flag(const char* name, const char* help, const std::function<void()>& given) {
  const auto take = [given](bool is_set) {
    if (is_set) given();
  };
  parser_->add()(name, po::bool_switch()->notifier(take), help);
}

void Options::value(const char* name, const char* value_name, const char* help, const Take& take) {
  parser_->add()(name, po::value<std::string>()->value_name(value_name)->notifier(take), help);
}

void Options::text(const char* name, const char* value_name, const char* help, std::string& value,
                   const char* dash_means) {
  this->value(name, value_name, help, [name, &value, dash_means](const std::string& text) {
    if (text.empty()) throw UsageError(fmt::format("--{} is empty", name));
    value = text == "-" ? dash_means : text;
  });
}

void Options::integer(const char* name, const char* help, std::int64_t least, std::int64_t most,
                      const std::function<void(std::int64_t)>& take) {
  value(name, "N", help, [=](const std::string& text) {
    const std::int64_t number = parse_integer(text, fmt::format("--{}", name));
    if (number < least || number > most) {
      throw UsageError(fmt::format("--{} must be from {} to {}, not {}", name, least, most, text));
    }
    take(number);
  });
}

void Options::repeated(const char* name, const char* value_name, const char* help,
                       const Take& take) {
  const auto take_each = [take](const Arguments& texts) { std::ranges::for_each(texts, take); };
  parser_->add()(name, po::value<Arguments>()->value_name(value_name)->notifier(take_each), help);
}

void Options::names(const char* name, const char* help, std::vector<std::string>& names) {
  repeated(name, "A,B", help, [name, &names](const std::string& text) {
    for (const std::string& each : split_at_commas(text, fmt::format("--{}", name))) {
      names.push_back(each);
    }
  });
}

bool Options::parse(const Arguments& arguments) {
  po::options_description all;
  for (const po::options_description& section : parser_->sections) all.add(section);
  try {
    // An abbreviation that works today would break when an option is added.
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(arguments).options(all).style(style).run();
    std::ranges::for_each(parsed.options, require_value);
    po::variables_map values;
    po::store(parsed, values);
    if (values.contains("help")) {
      std::cout << "Usage: warpgauge " << parser_->usage << "\n\n" << parser_->about << "\n";
      for (const po::options_description& section : parser_->sections) std::cout << "\n" << section;
      std::cout << "\nExample:\n  warpgauge " << parser_->example << "\n";
      return false;
    }
    po::notify(values);
    parser_->operands = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> known;
    for (const auto& option : all.options()) known.push_back("--" + option->long_name());
    const std::string given = error.get_option_name();
    throw UsageError(fmt::format("unknown option '{}'{} (see --help)", given,
                                 suggestion(given.substr(0, given.find('=')), known)));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  return true;
}

Arguments Options::operands(std::size_t least, std::size_t most) const {
  const Arguments& given = parser_->operands;
  if (given.size() < least) throw UsageError("too few arguments: warpgauge " + parser_->usage);
  if (given.size() > most) {
    throw UsageError(
        fmt::format("unexpected argument '{}': warpgauge {}", given[most], parser_->usage));
  }
  return given;
}

std::vector<std::string> split_at_commas(const std::string& text, std::string_view what) {
  std::vector<std::string> parts;
  std::istringstream stream(text + ",");
  for (std::string part; std::getline(stream >> std::ws, part, ',');) {
    part.erase(part.find_last_not_of(' ') + 1);
    if (part.empty()) throw UsageError(fmt::format("{} has an empty value in '{}'", what, text));
    parts.push_back(part);
  }
  return parts;
}

std::pair<std::string, std::vector<std::string>> split_assignment(const std::string& text,
                                                                  std::string_view what) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw UsageError(fmt::format("{} takes NAME=V1,V2, not '{}'", what, text));
  }
  const std::string name = text.substr(0, equals);
  const Arguments values =
      split_at_commas(text.substr(equals + 1), fmt::format("{} {}", what, name));
  warn_of_digit_groups(values, fmt::format("{} {}", what, text), what == "--param");
  return {name, values};
}

std::size_t parse_choice(const std::string& text, std::string_view what,
                         const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, text);
  if (found == choices.end()) throw unknown_name(what, text, choices);
  return found - choices.begin();
}

double parse_amount(const std::string& text, std::string_view what) {
  double amount = 0;
  Parameters().number(std::string(what), amount, "").between(0, 1e15).assign(text);
  return amount;
}

std::int64_t parse_bytes(const std::string& text, std::string_view what) {
  const std::size_t digits = text.find_last_of("0123456789") + 1;
  std::string unit = text.substr(digits);
  std::erase(unit, ' ');
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::toupper(c); });
  double factor = 1;
  if (!unit.empty() && unit != "B") {
    const std::size_t power = std::string_view("KMGT").find(unit[0]);
    const std::string rest = unit.substr(1);
    if (power == std::string_view::npos || !(rest.empty() || rest == "B" || rest == "IB")) {
      throw UsageError(
          fmt::format("{} must be a size such as 512MiB or 2GB, not '{}'", what, text));
    }
    factor = std::pow(rest == "B" ? 1000 : 1024, power + 1);
  }
  const double bytes = parse_amount(text.substr(0, digits), what) * factor;
  if (bytes < 1 || bytes > 0x1p60) throw UsageError(fmt::format("{} cannot be {}", what, text));
  return static_cast<std::int64_t>(bytes);
}

}  // namespace warpgauge::tools
