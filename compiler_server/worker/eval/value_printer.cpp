#include "compiler_server/worker/eval/value_printer.hpp"

#include <set>

#include "runtime/protocol/snippet.hpp"

namespace ara::worker {
using namespace clang;

namespace {

constexpr int deepest = 8;
constexpr std::size_t longest_printer = 1 << 20;
constexpr std::size_t longest_c_text = 1 << 16;

QualType argument_of(const RecordDecl* record, unsigned index) {
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
  if (!instance || index >= instance->getTemplateArgs().size()) return {};
  const TemplateArgument& argument = instance->getTemplateArgs()[index];
  return argument.getKind() == TemplateArgument::Type ? argument.getAsType() : QualType();
}

bool is_string(QualType type) {
  const RecordDecl* record = type->getAsRecordDecl();
  return record && record->isInStdNamespace() && record->getName().starts_with("basic_string") &&
         !record->getName().starts_with("basic_strings") && argument_of(record, 0)->isCharType();
}

bool is_container(StringRef name) {
  return name.ends_with("map") || name.ends_with("set") || name.ends_with("list") ||
         llvm::is_contained({"vector", "deque", "array", "span"}, name);
}

class ValuePrinter {
 public:
  explicit ValuePrinter(const ASTContext& context) : context_(context) {}

  void print(QualType type, const std::string& value) {
    type = type.getNonReferenceType().getCanonicalType().getAtomicUnqualifiedType();
    if (depth_ == deepest || text.size() > longest_printer) return literal(ValueMark::text, "...");
    ++depth_;
    if (type->isNullPtrType()) {
      mark(ValueMark::null);
    } else if (const EnumDecl* enumeration = type->getAsEnumDecl()) {
      print_enum(enumeration, value);
    } else if (type->isIntegerType() || type->isRealFloatingType()) {
      print_number(type, value);
    } else if (type->isPointerType()) {
      print_pointer(type->getPointeeType(), value);
    } else if (const ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
      print_array(array, value);
    } else if (const RecordDecl* record = type->getAsRecordDecl(); record && record->getDefinition()) {
      record->isInStdNamespace() ? print_standard(record->getDefinition(), value)
                                 : print_record(record->getDefinition(), value);
    } else {
      literal(ValueMark::text, "<no value to show>");
    }
    --depth_;
  }

  std::string text;

 private:
  void mark(ValueMark kind, const std::string& bytes = "0", const std::string& size = "0") {
    text += "__ara_sink(__ara_context, " + std::to_string(static_cast<int>(kind)) + ", (const void*)(" +
            bytes + "), " + size + ");\n";
  }

  void literal(ValueMark kind, StringRef words) {
    std::string quoted = "\"";
    llvm::raw_string_ostream(quoted).write_escaped(words) << '"';
    mark(kind, quoted, std::to_string(words.size()));
  }

  void number(ValueMark kind, const std::string& type, const std::string& value) {
    text += "{ " + type + " __ara_number = (" + type + ")(" + value + "); ";
    mark(kind, "&__ara_number", "sizeof __ara_number");
    text += "}\n";
  }

  void print_number(QualType type, const std::string& value) {
    if (type->isRealFloatingType()) {
      return context_.hasSameType(type, context_.FloatTy) ? number(ValueMark::float_number, "float", value)
                                                          : number(ValueMark::double_number, "double", value);
    }
    number(type->isBooleanType()         ? ValueMark::boolean
           : type->isSignedIntegerType() ? ValueMark::signed_number
                                         : ValueMark::unsigned_number,
           "long", value);
  }

  void print_enum(const EnumDecl* enumeration, const std::string& value) {
    for (const EnumConstantDecl* each : enumeration->enumerators()) {
      text += "if ((unsigned long)(long)(" + value +
              ") == " + std::to_string(static_cast<std::uint64_t>(each->getInitVal().getExtValue())) + "UL) ";
      literal(ValueMark::text, each->getName());
      text += "else ";
    }
    number(ValueMark::signed_number, "long", value);
  }

  /// Only the value itself is followed. The pointers inside it may lead anywhere.
  void print_pointer(QualType target, const std::string& value) {
    const bool is_text = context_.hasSameUnqualifiedType(target, context_.CharTy);
    if (is_text && !in_union_) return mark(ValueMark::c_text, value, std::to_string(longest_c_text));
    if (depth_ > 1 || target->isIncompleteType() || target->isFunctionType())
      return mark(ValueMark::address, value);
    print_if(value, target, "(*" + value + ")");
  }

  void print_if(const std::string& condition, QualType type, const std::string& value) {
    text += "if (" + condition + ") {\n";
    print(type, value);
    text += "} else ";
    mark(ValueMark::null);
  }

  void print_array(const ConstantArrayType* array, const std::string& value) {
    const std::string count = std::to_string(array->getZExtSize());
    if (context_.hasSameUnqualifiedType(array->getElementType(), context_.CharTy))
      return mark(ValueMark::c_text, value, count);
    const std::string index = "__ara_index" + std::to_string(depth_);
    mark(ValueMark::begin_array);
    text +=
        "{ long " + index + "; for (" + index + " = 0; " + index + " < " + count + "; ++" + index + ") {\n";
    print(array->getElementType(), value + "[" + index + "]");
    text += "} }\n";
    mark(ValueMark::end);
  }

  void print_record(const RecordDecl* record, const std::string& value) {
    const std::string name = record->getQualifiedNameAsString();
    if (name == "ara::Entity") return number(ValueMark::unsigned_number, "long", value + ".id");
    if (name == "std::chrono::duration") return print(argument_of(record, 0), value + ".count()");
    if (name == "ara::Handle") return mark(ValueMark::asset, "&" + value);
    mark(ValueMark::begin_object);
    std::set<StringRef> printed;
    print_fields(record, value, printed);
    mark(ValueMark::end);
  }

  void print_fields(const RecordDecl* record, const std::string& value, std::set<StringRef>& printed) {
    const bool was_in_union = std::exchange(in_union_, in_union_ || record->isUnion());
    for (const FieldDecl* field : record->fields()) {
      if (field->isAnonymousStructOrUnion())
        print_fields(field->getType()->getAsRecordDecl(), value, printed);
      if (field->getName().empty() || !printed.insert(field->getName()).second) continue;
      literal(ValueMark::key, field->getName());
      const std::string member = value + "." + field->getName().str();
      const bool is_unsafe = field->getType()->isReferenceType() ||
                             (in_union_ && !field->getType().isTriviallyCopyableType(context_));
      is_unsafe ? mark(ValueMark::address, "&" + member) : print(field->getType(), member);
    }
    in_union_ = was_in_union;
    const auto* derived = dyn_cast<CXXRecordDecl>(record);
    if (!derived) return;
    for (const CXXBaseSpecifier& each : derived->bases()) {
      const RecordDecl* base = each.getType()->getAsRecordDecl();
      if (base->isInStdNamespace() && is_container(base->getName())) {
        literal(ValueMark::key, base->getName());
        print(each.getType(), value);
      } else if (!base->isInStdNamespace() && base->getQualifiedNameAsString() != "ara::Behaviour") {
        print_fields(base, value, printed);
      }
    }
  }

  void print_standard(const RecordDecl* record, const std::string& value) {
    const StringRef name = record->getName();
    const QualType first = argument_of(record, 0);
    if (is_string(context_.getCanonicalTagType(record)))
      return mark(ValueMark::text, value + ".data()", value + ".size()");
    if (name == "pair") return print_record(record, value);
    if (name == "optional") return print_if(value, first, "(*" + value + ")");
    if (name == "atomic") return print(first, value + ".load()");
    if (name == "_Bit_reference") return print(context_.BoolTy, value);
    if (name == "unique_ptr" || name == "shared_ptr") return print_pointer(first, value + ".get()");
    if (name == "tuple" || name == "variant")
      return print_pack(cast<ClassTemplateSpecializationDecl>(record), value);
    if (name == "bitset") return mark(ValueMark::text, value + ".to_string().data()", value + ".size()");
    if (name.ends_with("map"))
      return print_range(first, argument_of(record, 1), value, !name.ends_with("multimap"));
    if (is_container(name)) return print_range(first, {}, value);
    literal(ValueMark::text, "<std::" + name.str() + ">");
  }

  void print_pack(const ClassTemplateSpecializationDecl* record, const std::string& value) {
    const bool is_variant = record->getName() == "variant";
    mark(is_variant ? ValueMark::begin_object : ValueMark::begin_array);
    for (const auto& [index, argument] : llvm::enumerate(record->getTemplateArgs()[0].pack_elements())) {
      text += is_variant ? "if (" + value + ".index() == " + std::to_string(index) + ") {\n" : "{\n";
      if (is_variant) literal(ValueMark::key, argument.getAsType().getAsString(context_.getPrintingPolicy()));
      print(argument.getAsType(), "std::get<" + std::to_string(index) + ">(" + value + ")");
      text += "}\n";
    }
    mark(ValueMark::end);
  }

  /// `mapped` is null unless it is a map.
  void print_range(QualType element, QualType mapped, const std::string& value,
                   bool has_unique_keys = false) {
    const std::string each = "__ara_each" + std::to_string(depth_);
    const bool is_object = has_unique_keys && is_string(element);
    mark(is_object ? ValueMark::begin_object : ValueMark::begin_array);
    text += "for (const auto& " + each + " : " + value + ") {\n";
    if (is_object) {
      mark(ValueMark::key, each + ".first.data()", each + ".first.size()");
      print(mapped, each + ".second");
    } else if (mapped.isNull()) {
      print(element, each);
    } else {
      mark(ValueMark::begin_array);
      print(element, each + ".first");
      print(mapped, each + ".second");
      mark(ValueMark::end);
    }
    text += "}\n";
    mark(ValueMark::end);
  }

  const ASTContext& context_;
  int depth_ = 0;
  bool in_union_ = false;
};

}  // namespace

std::string print_value(const ASTContext& context, QualType type, const std::string& value) {
  ValuePrinter printer(context);
  printer.print(type, value);
  return std::move(printer.text);
}

}  // namespace ara::worker
