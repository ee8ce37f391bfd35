// A safetensors file is 8 bytes that give the length of a JSON header, that header, and then the
// raw elements. The header gives each tensor's type, shape and place among the elements.

#include <cmath>
#include <cstring>
#include <set>

#include "json_file.h"

namespace host {
namespace {

template <typename T>
T element(const std::string& bytes, std::size_t index) {
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof(T), sizeof(T));
  return value;
}

// bfloat16 is the upper half of a float32, so only the rounding, to nearest or even, takes work.
std::uint16_t to_bfloat16(float value) {
  if (std::isnan(value)) return 0x7fff;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

float from_float16(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1f;
  const int fraction = bits & 0x3ff;
  const float sign = (bits & 0x8000) != 0 ? -1.0f : 1.0f;
  if (exponent == 0x1f) return fraction == 0 ? sign * INFINITY : NAN;
  if (exponent == 0) return std::ldexp(sign * fraction, -24);
  return std::ldexp(sign * (fraction + 1024), exponent - 25);
}

std::string shape_text(const std::vector<std::int64_t>& shape) { return Json(shape).dump(); }

std::set<fs::path> shards_in(const fs::path& index) {
  return with_json(index, [&](const Json& json) {
    std::set<fs::path> shards;
    for (const Json& entry : json.at("weight_map")) {
      const fs::path name = entry.get<std::string>();
      if (name.has_parent_path()) refuse(index, entry.dump() + " lies outside the model's folder");
      shards.insert(index.parent_path() / name);
    }
    return shards;
  });
}

}  // namespace

Tensors::Tensors(const fs::path& folder) {
  const fs::path whole = folder / "model.safetensors";
  const fs::path index = folder / "model.safetensors.index.json";
  if (fs::exists(whole)) {
    add_file(whole);
  } else if (fs::exists(index)) {
    for (const fs::path& shard : shards_in(index)) add_file(shard);
  } else {
    refuse(folder, "it has neither model.safetensors nor model.safetensors.index.json");
  }
}

void Tensors::add_file(const fs::path& file) {
  constexpr std::uint64_t kLengthBytes = 8;
  const std::string cut_short = "it is cut short or damaged. Download it again";
  const std::uint64_t size = size_of(file);
  if (size < kLengthBytes) refuse(file, cut_short);
  const auto header_bytes = element<std::uint64_t>(read_bytes(file, 0, kLengthBytes), 0);
  if (header_bytes > std::min(size - kLengthBytes, kLargestJson)) refuse(file, cut_short);

  const std::uint64_t start = kLengthBytes + header_bytes;
  with_json(file, read_bytes(file, kLengthBytes, header_bytes), [&](const Json& header) {
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      const std::uint64_t first = entry.at("data_offsets").at(0);
      const std::uint64_t last = entry.at("data_offsets").at(1);
      if (first > last || last > size - start) refuse(file, cut_short);
      places_[name] = {file, entry.at("dtype"), entry.at("shape"), start + first, last - first};
    }
  });
}

std::vector<std::uint16_t> Tensors::read(const std::string& name,
                                         const std::vector<std::int64_t>& shape) const {
  if (!has(name)) throw ModelError("the model's safetensors files lack the tensor " + name);
  const Place& place = places_.at(name);
  if (place.shape != shape) {
    refuse(place.file, name + " has the shape " + shape_text(place.shape) +
                           ", but config.json implies " + shape_text(shape));
  }
  if (place.type != "BF16" && place.type != "F16" && place.type != "F32") {
    refuse(place.file, name + " is of type " + Json(place.type).dump() + ", not BF16, F16 or F32");
  }
  std::uint64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  if (count * (place.type == "F32" ? 4 : 2) != place.bytes) {
    refuse(place.file, "it is damaged: the bytes of " + name + " do not fit its shape");
  }

  const std::string bytes = read_bytes(place.file, place.offset, place.bytes);
  std::vector<std::uint16_t> values(count);
  if (place.type == "F32") {
    for (std::size_t i = 0; i < count; ++i) values[i] = to_bfloat16(element<float>(bytes, i));
  } else {
    std::memcpy(values.data(), bytes.data(), bytes.size());
  }
  if (place.type == "F16") {
    for (std::uint16_t& value : values) value = to_bfloat16(from_float16(value));
  }
  return values;
}

}  // namespace host
