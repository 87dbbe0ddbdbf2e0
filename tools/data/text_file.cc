#include "tools/data/text_file.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <cctype>
#include <span>

#include "tools/data/input_file.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

constexpr int64_t LARGEST_FILE = 16 << 20;

/// The letters outside ASCII. A table has so few that ICU, shown all of it, takes Chinese names for Latin text.
std::string ForeignLetters(const std::string& bytes)
{
    const auto isForeign = [&](size_t at) { return static_cast<unsigned char>(bytes[at]) >= 0x80; };
    std::string letters;
    for (size_t begin = 0, end = 0; begin < bytes.size(); begin = end + 1) {
        for (end = begin; isForeign(end); ++end) {
        }
        // A Chinese character may end in an ASCII byte. An accent within a word does not.
        const bool isAccent = end == begin + 1 && begin > 0 && std::isalpha(bytes[begin - 1]) != 0;
        letters += end == begin ? "" : bytes.substr(begin, end - begin + (isAccent ? 0 : 1)) + ' ';
    }
    return letters;
}

bool Decodes(const std::string& bytes, const std::string& encoding)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    const icu::UnicodeString text(bytes.data(), static_cast<int32_t>(bytes.size()), converter.getAlias(), status);
    return U_SUCCESS(status) != 0;
}

std::string EncodingOf(const std::string& bytes)
{
    const bool isWide = bytes.find('\0') != std::string::npos;
    const std::string sample = isWide ? bytes : ForeignLetters(bytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int32_t>(sample.size()), &status);
    int32_t count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, count)) {
        const std::string name = ucsdet_getName(match, &status);
        // The other code pages cannot be told apart by so few letters. ICU gives 10 to whatever is merely possible.
        if (isWide ? name.starts_with("UTF-") && ucsdet_getConfidence(match, &status) > 10
                   : (name == "UTF-8" || name == "GB18030") && Decodes(bytes, name)) {
            return name;
        }
    }
    return "windows-1252";
}

}  // namespace

std::string ReadText(const std::string& path)
{
    InputFile file(path);
    if (file.Bytes() > LARGEST_FILE) {
        Refuse("'{}' is larger than {} MiB, which is no table of this kind", path, LARGEST_FILE >> 20);
    }
    std::string bytes(file.Bytes(), '\0');
    file.Read(0, file.Bytes(), bytes.data());
    std::string text;
    icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), EncodingOf(bytes).c_str()).toUTF8String(text);
    if (text.find('\0') != std::string::npos) {
        Refuse("'{}' is not text: save it as CSV", path);
    }
    return text;
}

std::string WithPlainLetters(const std::string& text)
{
    UErrorCode status = U_ZERO_ERROR;
    std::string plain;
    const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCInstance(status);
    return normalizer->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(plain);
}

}  // namespace cubelab::data
