#include "simulator/findings.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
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

  void number(std::uint64_t& value) { value = next(UINT64_MAX); }
  void number(int& value) { value = static_cast<int>(next(INT32_MAX)); }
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
};

// The order of the fields, stated once for both directions.
void visit(auto& io, auto& findings) {
  io.length(findings.faults);
  for (auto& fault : findings.faults) {
    io.choice(fault.kind, FaultKind::kLeak);
    io.choice(fault.severity, Severity::kWarning);
    io.string(fault.file);
    io.number(fault.line);
    io.length(fault.related);
    for (auto& related : fault.related) {
      io.string(related.file);
      io.number(related.line);
    }
    io.string(fault.title);
    io.string(fault.message);
    io.string(fault.advice);
  }
  io.length(findings.kernels);
  for (auto& kernel : findings.kernels) {
    io.string(kernel.name);
    io.number(kernel.launches);
    for (auto& value : kernel.counts.values) io.number(value);
    io.length(kernel.lines);
    for (auto& line : kernel.lines) {
      io.string(line.file);
      io.number(line.line);
      for (auto& value : line.counts.values) io.number(value);
    }
  }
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
