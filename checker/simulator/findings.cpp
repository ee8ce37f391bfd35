#include "simulator/findings.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <sstream>

#include "base/errors.hpp"
#include "simulator/source/source_file.hpp"

namespace sim {
namespace {

// The text is a row of fields, each ending in a newline: a number, or a length and that many bytes.
constexpr std::string_view kHeading = "findings 1";

struct Writer {
  std::string text;

  template <typename Number>
  void number(Number value) {
    text += std::to_string(static_cast<std::uint64_t>(value)) + '\n';
  }
  template <typename Enum>
  void choice(Enum value, Enum /*last*/) {
    number(value);
  }
  void string(std::string_view value) {
    number(value.size());
    text.append(value) += '\n';
  }
  template <typename T>
  void length(const std::vector<T>& list) {
    number(list.size());
  }
  template <typename T>
  bool has(const std::optional<T>& value) {
    number(value.has_value());
    return value.has_value();
  }
};

struct Reader {
  std::string_view rest;
  bool damaged = false;

  std::uint64_t next(std::uint64_t limit) {
    std::uint64_t value = 0;
    const char* const end = rest.data() + rest.size();
    const auto [stop, error] = std::from_chars(rest.data(), end, value);
    damaged = damaged || error != std::errc() || stop == end || *stop != '\n' || value > limit;
    if (damaged) return 0;
    rest.remove_prefix(stop + 1 - rest.data());
    return value;
  }

  template <typename Number>
  void number(Number& value) {
    value = static_cast<Number>(next(std::numeric_limits<Number>::max()));
  }
  void number(std::int64_t& value) { value = static_cast<std::int64_t>(next(UINT64_MAX)); }
  template <typename Enum>
  void choice(Enum& value, Enum last) {
    value = static_cast<Enum>(next(static_cast<std::uint64_t>(last)));
  }
  void string(std::string& value) {
    const std::size_t size = next(rest.size());
    damaged = damaged || size >= rest.size() || rest[size] != '\n';
    if (damaged) return;
    value = rest.substr(0, size);
    rest.remove_prefix(size + 1);
  }
  template <typename T>
  void length(std::vector<T>& list) {
    list.resize(next(rest.size() / 2));
  }
  template <typename T>
  bool has(std::optional<T>& value) {
    if (next(1) == 1) value.emplace();
    return value.has_value();
  }
};

// These state the order of the fields once for both directions.

void visit_place(auto& io, auto& place) {
  io.string(place.file);
  io.number(place.line);
}

void visit_numbers(auto& io, auto& numbers) {
  if constexpr (requires { numbers.capacity(); }) io.length(numbers);
  for (auto& number : numbers) io.number(number);
}

void visit_race(auto& io, auto& race) {
  io.string(race.element);
  io.choice(race.scope, RaceScope::kStreams);
  for (auto& contender : race.contenders) {
    io.string(contender.name);
    io.number(contender.writes);
    visit_place(io, contender.at);
    visit_place(io, contender.barrier_before);
    visit_place(io, contender.barrier_after);
  }
}

void visit_overrun(auto& io, auto& overrun) {
  io.string(overrun.array);
  io.number(overrun.length);
  io.number(overrun.index);
  io.number(overrun.farthest);
}

void visit_fault(auto& io, auto& fault) {
  io.choice(fault.kind, FaultKind::kLeak);
  io.choice(fault.severity, Severity::kWarning);
  visit_place(io, fault);
  io.length(fault.related);
  for (auto& related : fault.related) visit_place(io, related);
  io.string(fault.title);
  io.string(fault.message);
  io.string(fault.advice);
  if (io.has(fault.race)) visit_race(io, *fault.race);
  if (io.has(fault.overrun)) visit_overrun(io, *fault.overrun);
}

void visit_sample(auto& io, auto& sample) {
  io.choice(sample.kind, SampleKind::kBarrier);
  visit_place(io, sample.at);
  io.number(sample.launch);
  visit_numbers(io, sample.block);
  visit_numbers(io, sample.block_size);
  io.number(sample.warp);
  io.number(sample.lanes);
  io.number(sample.is_extra);
  io.number(sample.later);
  io.length(sample.ways);
  for (auto& way : sample.ways) {
    io.number(way.lanes);
    visit_place(io, way.to);
  }
  io.number(sample.is_shared);
  io.number(sample.cost);
  io.number(sample.width);
  io.number(sample.lanes_per_phase);
  visit_numbers(io, sample.offsets);
  io.number(sample.origin);
  io.string(sample.array);
  io.number(sample.element_bytes);
  visit_numbers(io, sample.extents);
}

void visit_kernel(auto& io, auto& kernel) {
  io.string(kernel.name);
  io.number(kernel.launches);
  visit_numbers(io, kernel.counts.values);
  io.length(kernel.lines);
  for (auto& line : kernel.lines) {
    visit_place(io, line);
    visit_numbers(io, line.counts.values);
  }
  io.length(kernel.samples);
  for (auto& sample : kernel.samples) visit_sample(io, sample);
  io.length(kernel.writers);
  for (auto& writers : kernel.writers) {
    io.string(writers.array);
    visit_numbers(io, writers.blocks);
  }
}

void visit(auto& io, auto& findings) {
  io.length(findings.faults);
  for (auto& fault : findings.faults) visit_fault(io, fault);
  io.length(findings.kernels);
  for (auto& kernel : findings.kernels) visit_kernel(io, kernel);
  io.number(findings.checked_accesses);
  io.string(findings.unavailable);
}

std::string shown_path(const std::string& file) {
  std::array<char, 4096> folder{};
  if (getcwd(folder.data(), folder.size()) == nullptr) return file;
  const std::string prefix = std::string(folder.data()) + '/';
  return file.starts_with(prefix) ? file.substr(prefix.size()) : file;
}

// The lines of a fault in the order in which they stand, with those of other files last.
std::string quoted_lines(const Fault& fault) {
  std::vector<RelatedLine> lines = fault.related;
  lines.push_back({fault.file, fault.line});
  const auto elsewhere = std::stable_partition(
      lines.begin(), lines.end(), [&](const RelatedLine& line) { return line.file == fault.file; });
  std::sort(lines.begin(), elsewhere, [](const auto& a, const auto& b) { return a.line < b.line; });

  std::string text;
  for (const RelatedLine& line : lines) {
    const std::string source = source_line(line.file, line.line);
    if (source.empty()) continue;
    std::string label = std::to_string(line.line);
    if (line.file != fault.file) label.insert(0, "  " + shown_path(line.file) + ':');
    text.append(label.size() < 5 ? 5 - label.size() : 0, ' ');
    text.append(label).append(" | ").append(source) += '\n';
  }
  return text;
}

}  // namespace

std::string to_text(const Findings& findings) {
  Writer writer;
  writer.string(kHeading);
  visit(writer, findings);
  return writer.text;
}

std::optional<Findings> findings_from_text(std::string_view text) {
  Reader reader{text};
  std::string heading;
  reader.string(heading);
  Findings findings;
  visit(reader, findings);
  if (reader.damaged || heading != kHeading || !reader.rest.empty()) return std::nullopt;
  return findings;
}

std::string source_line(const std::string& file, int line) {
  try {
    std::istringstream lines(read_source(file));
    std::string text;
    for (int at = 1; at <= line; ++at) {
      if (!std::getline(lines, text)) return {};
    }
    std::erase_if(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
    return text;
  } catch (const workbook::BadInput&) {
    return {};
  }
}

std::string describe(const Fault& fault, bool colour) {
  const auto paint = [colour](const char* code, const std::string& text) {
    return colour ? "\x1b[" + (code + ('m' + text)) + "\x1b[0m" : text;
  };
  std::string text;
  if (!fault.file.empty()) {
    text = paint("1", shown_path(fault.file) + ':' + std::to_string(fault.line) + ':') + ' ';
  }
  text += fault.severity == Severity::kError ? paint("1;31", "error:") : paint("1;33", "warning:");
  text += ' ' + paint("1", fault.title) + '\n' + quoted_lines(fault);
  if (!fault.message.empty()) text += "  " + fault.message + '\n';
  if (!fault.advice.empty()) text += "  " + paint("36", fault.advice) + '\n';
  return text;
}

}  // namespace sim
