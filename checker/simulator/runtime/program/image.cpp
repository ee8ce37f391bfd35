#include "simulator/runtime/program/image.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#include <mach-o/getsect.h>
#define environ (*_NSGetEnviron())
#else
#include <link.h>
#endif

namespace sim {
namespace {

#ifdef __APPLE__

Image find_image() {
  const auto* header = reinterpret_cast<const mach_header_64*>(_dyld_get_image_header(0));
  const auto segment = [header](const char* name) {
    unsigned long size = 0;
    const Address begin = address_of(getsegmentdata(header, name, &size));
    return AddressRange{begin, begin + size};
  };
  return {.path = _dyld_get_image_name(0),
          .slide = static_cast<Address>(_dyld_get_image_vmaddr_slide(0)),
          .code = segment("__TEXT"),
          .data = segment("__DATA"),
          .constants = {segment("__TEXT"), segment("__DATA_CONST")}};
}

#else

// The loader lists the executable first.
int read_segments(dl_phdr_info* object, std::size_t /*size*/, void* result) {
  Image& found = *static_cast<Image*>(result);
  found.slide = object->dlpi_addr;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const auto& segment = object->dlpi_phdr[i];
    const Address begin = found.slide + segment.p_vaddr;
    const AddressRange range{begin, begin + segment.p_memsz};
    if (segment.p_type == PT_GNU_RELRO) found.constants.push_back(range);
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_flags & PF_X) found.code = range;
    if (segment.p_flags & PF_W) {
      found.data = range;
    } else {
      found.constants.push_back(range);
    }
  }
  return 1;
}

Image find_image() {
  std::array<char, 4096> path{};
  Image found;
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) > 0) found.path = path.data();
  dl_iterate_phdr(read_segments, &found);
  return found;
}

#endif

// nm prints "0000000000004010 b name". Each variable is taken to reach to the next.
std::vector<DataSymbol> read_data_symbols() {
  std::vector<DataSymbol> symbols;
  const auto lines = lines_from({"nm", "-n", image().path});
  for (const std::string& line : lines.value_or(std::vector<std::string>{})) {
    const Address begin = image().slide + std::strtoull(line.c_str(), nullptr, 16);
    if (!image().data.contains(begin)) continue;
    if (!symbols.empty()) symbols.back().range.end = begin;
    std::string name = line.substr(line.rfind(' ') + 1);
#ifdef __APPLE__
    name.erase(0, 1);
#endif
    symbols.push_back({name, {begin, image().data.end}});
  }
  return symbols;
}

std::vector<std::string> read_lines(int descriptor) {
  std::vector<std::string> lines(1);
  std::FILE* const stream = fdopen(descriptor, "r");
  for (int byte = 0; (byte = std::getc(stream)) != EOF;) {
    if (byte == '\n') {
      lines.emplace_back();
    } else {
      lines.back() += static_cast<char>(byte);
    }
  }
  std::fclose(stream);
  lines.pop_back();
  return lines;
}

}  // namespace

const Image& image() {
  static const Image* const found = new Image(find_image());  // Needed until the very end.
  return *found;
}

const DataSymbol* data_symbol_at(Address address) {
  static const auto* const symbols = new std::vector(read_data_symbols());
  for (const DataSymbol& symbol : *symbols) {
    if (symbol.range.contains(address)) return &symbol;
  }
  return nullptr;
}

bool is_mapped(Address address) {
  const Address page = getpagesize();
  return msync(pointer_to(address / page * page), page, MS_ASYNC) == 0;
}

std::optional<std::vector<std::string>> lines_from(std::vector<std::string> command) {
  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::vector<std::string> lines = read_lines(ends[0]);
  if (error != 0) return std::nullopt;
  waitpid(child, nullptr, 0);
  return lines;
}

}  // namespace sim
