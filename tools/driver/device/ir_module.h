// A core pass as clang's front end leaves it: LLVM's textual IR, before any optimisation. Templates are instantiated
// and constants are folded there, and every operation still has its line.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cubelab::driver {

/// Such as `i32 noundef %n`.
struct IrOperand {
    std::string_view text;

    std::string_view Type() const { return text.substr(0, text.find(' ')); }
    std::string_view Value() const { return text.substr(text.rfind(' ') + 1); }
    bool IsConstant() const { return !Value().starts_with('%'); }
};

/// What the commas outside brackets and quotes divide. Stops at a bracket that closes, and at metadata.
std::vector<IrOperand> SplitOperands(std::string_view text);

struct IrInstruction {
    std::string_view text;
    std::string_view result;  // with its %
    std::string_view opcode;  // "label" for a label, whose name is then in `rest`
    std::string_view rest;
    std::string_view callee;  // with its @, or with its % for a call through a pointer

    /// Of a call, its arguments.
    std::vector<IrOperand> Operands() const;
    /// Of a conversion, the operand and the type after `to`.
    IrOperand Source() const { return {rest.substr(0, rest.find(" to "))}; }
    std::string_view TargetType() const;
    /// Such as `!12`, or empty.
    std::string_view DebugLocation() const;
    bool IsAny(std::initializer_list<std::string_view> opcodes) const;
};

struct SourcePlace {
    std::string_view file;
    int line = 0;  // 0 when unknown
    int column = 0;
};

struct IrFunction {
    std::string_view symbol;  // with its @
    std::string_view header;
    bool isDefined = false;
    bool isAlwaysInlined = false;
    std::string_view name;  // as the source spells it, without template arguments; empty without debug information
    SourcePlace place;
    std::vector<IrInstruction> body;

    std::vector<IrOperand> Parameters() const;
    /// Null for a parameter, a global or a constant.
    const IrInstruction* DefinitionOf(std::string_view value) const;
    /// With its namespaces and classes, but no template arguments, parameters or return type.
    std::string QualifiedName() const;

private:
    mutable std::unordered_map<std::string_view, const IrInstruction*> definitions_;
};

class IrModule {
public:
    explicit IrModule(std::string text);
    IrModule(const IrModule&) = delete;
    IrModule& operator=(const IrModule&) = delete;

    const std::vector<IrFunction>& Functions() const { return functions_; }
    /// Null if the instruction calls no function by name.
    const IrFunction* CalleeOf(const IrInstruction& instruction) const;
    SourcePlace PlaceOf(const IrInstruction& instruction) const;
    /// What follows `= type`, or empty.
    std::string_view StructNamed(std::string_view name) const;
    /// With their @.
    const std::vector<std::string_view>& Globals() const { return globals_; }

    /// `lines` end with a line break.
    void InsertBefore(const IrInstruction& instruction, std::string_view lines);
    void InsertAfter(const IrInstruction& instruction, std::string_view lines);
    /// A name that no value has.
    std::string NewValue() { return "%cubelab." + std::to_string(newValues_++); }
    void Append(std::string_view definitions) { insertions_[text_.size()] += definitions; }
    std::string EditedText() const;

private:
    void ReadLine(std::string_view line);
    void ReadInstruction(std::string_view line);
    std::string_view Node(std::string_view reference) const;
    std::string_view FileOf(std::string_view scope) const;

    std::string text_;
    std::vector<IrFunction> functions_;
    bool isInFunction_ = false;
    std::unordered_map<std::string_view, size_t> bySymbol_;
    std::unordered_map<std::string_view, std::string_view> aliases_;
    std::unordered_map<std::string_view, std::string_view> structs_;
    std::unordered_map<std::string_view, std::string_view> attributes_;
    std::vector<std::string_view> globals_;
    std::vector<std::string_view> nodes_;                      // of metadata, by number
    std::unordered_map<std::string_view, std::string> files_;  // by the text of their nodes
    std::map<size_t, std::string> insertions_;
    int newValues_ = 0;
};

/// The number that `text` starts with, or 0.
int64_t LeadingNumber(std::string_view text);

}  // namespace cubelab::driver
