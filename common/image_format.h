// For image.cpp: what a picture file says about itself, found without decoding it. stb_image cannot
// tell us these things. It ignores EXIF, and quietly fills in the rest of a JPEG that was cut off.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace image_format {

using namespace std::string_view_literals;

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
constexpr size_t kSignatureBytes = 16;  // Enough to tell any of the formats below.

struct Facts {
  uint64_t width = 0;
  uint64_t height = 0;
  int orientation = 1;    // As EXIF numbers them, from 1 (upright) to 8.
  bool complete = false;  // Whether the file reaches its end mark.
};

inline bool has_at(std::string_view bytes, size_t at, std::string_view text) {
  return at <= bytes.size() && bytes.substr(at, text.size()) == text;
}

// The unsigned number in `size` bytes, or 0 if they are not all there.
inline size_t number_at(std::string_view bytes, size_t at, size_t size, bool big_endian = true) {
  if (at + size > bytes.size()) return 0;
  size_t number = 0;
  for (size_t i = 0; i < size; ++i) {
    number = number << 8 | static_cast<uint8_t>(bytes[at + (big_endian ? i : size - 1 - i)]);
  }
  return number;
}

// The format's name, going by the first bytes, or "" if it is none that we know.
inline std::string format_name(std::string_view start) {
  if (has_at(start, 0, kPngSignature)) return "PNG";
  if (has_at(start, 0, "\xff\xd8\xff")) return "JPEG";
  if (has_at(start, 0, "RIFF") && has_at(start, 8, "WEBP")) return "WebP";
  if (has_at(start, 4, "ftypavi")) return "AVIF";
  for (const std::string_view brand : {"ftyphei", "ftyphev", "ftypmif1", "ftypmsf1"}) {
    if (has_at(start, 4, brand)) return "HEIC";
  }
  if (has_at(start, 0, "GIF8")) return "GIF";
  if (has_at(start, 0, "II*\0"sv) || has_at(start, 0, "MM\0*"sv)) return "TIFF";
  if (has_at(start, 0, "BM") && has_at(start, 6, "\0\0\0\0"sv)) return "BMP";
  return "";
}

// EXIF is a table of 12-byte entries, in either byte order. A damaged one counts as upright.
inline int exif_orientation(std::string_view exif) {
  constexpr size_t kOrientationTag = 0x0112;
  const bool big_endian = has_at(exif, 0, "MM");
  const size_t table = number_at(exif, 4, 4, big_endian);
  const size_t entries = number_at(exif, table, 2, big_endian);
  for (size_t i = 0; i < entries; ++i) {
    const size_t entry = table + 2 + 12 * i;
    if (number_at(exif, entry, 2, big_endian) != kOrientationTag) continue;
    const size_t orientation = number_at(exif, entry + 8, 2, big_endian);
    if (orientation >= 1 && orientation <= 8) return static_cast<int>(orientation);
  }
  return 1;
}

// A PNG is a run of chunks: 4 bytes of length, 4 of name, the contents, and 4 of checksum.
inline Facts inspect_png(std::string_view bytes) {
  Facts facts;
  size_t at = kPngSignature.size();
  while (at + 12 <= bytes.size() && !facts.complete) {
    const size_t length = number_at(bytes, at, 4);
    const std::string_view name = bytes.substr(at + 4, 4);
    const std::string_view contents = bytes.substr(at + 8, length);
    if (name == "IHDR") {
      facts.width = number_at(contents, 0, 4);
      facts.height = number_at(contents, 4, 4);
    }
    if (name == "eXIf") facts.orientation = exif_orientation(contents);
    facts.complete = name == "IEND";
    at += 12 + length;
  }
  return facts;
}

// A JPEG is a run of segments: 0xff, a marker, 2 bytes of length, and the contents. The compressed
// pixels lie between segments, and in them 0xff is never followed by a segment's marker.
inline Facts inspect_jpeg(std::string_view bytes) {
  constexpr size_t kBaseline = 0xc0, kProgressive = 0xc2, kEnd = 0xd9, kExif = 0xe1;
  Facts facts;
  for (size_t at = 2; (at = bytes.find('\xff', at)) != std::string_view::npos;) {
    const size_t marker = number_at(bytes, ++at, 1);
    if (marker == kEnd) {
      facts.complete = true;
      break;
    }
    const bool starts_segment = marker >= 0xc0 && marker != 0xff && (marker & 0xf8) != 0xd0;
    if (!starts_segment) continue;
    const size_t length = number_at(bytes, at + 1, 2);
    if (length < 2) continue;
    const std::string_view contents = bytes.substr(at + 3, length - 2);

    // Of the markers 0xc0 to 0xcf, all but 0xc4, 0xc8 and 0xcc give the picture's size and coding.
    if (marker == kBaseline || ((marker & 0xf0) == 0xc0 && marker % 4 != 0)) {
      if (marker > kProgressive || number_at(contents, 0, 1) > 8) {
        throw std::runtime_error("it is a lossless, arithmetic or 12-bit JPEG; convert it to PNG");
      }
      facts.height = number_at(contents, 1, 2);
      facts.width = number_at(contents, 3, 2);
    }
    if (marker == kExif && has_at(contents, 0, "Exif\0\0"sv)) {
      facts.orientation = exif_orientation(contents.substr(6));
    }
    at += 1 + length;
  }
  return facts;
}

}  // namespace image_format
