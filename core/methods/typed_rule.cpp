#include "methods/typed_rule.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formula/lower.hpp"

#include <algorithm>

namespace descent {
namespace {

using Source = TypedRule::Source;
using Result = TypedRule::Result;
using Origin = Source::Kind;

constexpr std::size_t none = std::string_view::npos;
constexpr auto givenNames = std::to_array<std::string_view>({"theta", "g", "loss", "t", "lr"});
constexpr auto runFields = std::to_array<std::string_view>({"method", "label", "start", "batch", "rule"});

[[noreturn]] void refuse(const std::string& why) { throw InputError("", why); }

void checkCalls(const Syntax& syntax) {
  const std::string name = syntax.kind == Syntax::Kind::Call ? syntax.text : "";
  if ((name == "grad" || name == "norm" || name == "dot") && syntax.parts.size() != (name == "dot" ? 2 : 1)) {
    refuse(syntax.text + (name == "dot" ? " takes two vectors." : " takes one vector."));
  }
  std::ranges::for_each(syntax.parts, checkCalls);
}

Parameter parameterNamed(std::string_view name) {
  Parameter parameter{.key = name,
                      .label = name,
                      .symbol = name,
                      .help = "A setting of your rule.",
                      .fallback = 1,
                      .slider = logSlider(1e-3, 100)};
  if (name.starts_with("beta")) {
    parameter.fallback = name == "beta2" ? 0.999 : 0.9;
    parameter.range = zeroToOne;
    parameter.slider = {0, 0.9999, Slider::Scale::NearOne};
    parameter.schedulable = name == "beta";
  } else if (name == "nu") {
    parameter.slider = {0, 1};
  } else if (name.starts_with("eps")) {
    parameter.fallback = 1e-8;
    parameter.slider = logSlider(1e-10, 1);
  }
  return parameter;
}

} // namespace

/// Turns a rule's text into its description and its passes.
class RuleCompiler {
public:
  explicit RuleCompiler(TypedRule& rule) : rule_(rule) {
    eachAssignment(rule.text, [this](const std::string& text, std::string_view caption) { addLine(text, caption); });
    for (Statement& statement : statements_) {
      hoist(statement.value);
      rule_.lineSlots.push_back(slots_.size());
      add(statement, Result::Kind::Plain, statement.target == "theta");
    }
    if (lastSlotOf("theta", slots_.size()) == none) {
      refuse("The rule has to set theta, as in theta = theta - lr g.");
    }
    rule_.thetaSlot = lastSlotOf("theta", slots_.size());
    slots_[rule_.thetaSlot].result.isKept = true;
    findSettings();
    // What is remembered may turn out to be a vector only further down.
    for (bool isChanged = true; std::exchange(isChanged, false);) {
      for (Slot& slot : slots_) {
        const bool becomesVector = slot.result.kind == Result::Kind::Plain && !slot.result.isVector && isVector(slot);
        slot.result.isVector = slot.result.isVector || becomesVector;
        isChanged = isChanged || becomesVector;
      }
    }
    for (const Slot& slot : slots_) {
      if ((slot.result.kind == Result::Kind::Sum || slot.result.kind == Result::Kind::Norm) && !isVector(slot)) {
        refuse("dot and norm take vectors, such as g or theta. For a number, use * or abs.");
      }
    }
    for (std::size_t first = 0, last = 0; last < slots_.size(); ++last) {
      if (slots_[last].result.kind != Result::Kind::Plain || last + 1 == slots_.size()) {
        addPass(std::exchange(first, last + 1), last + 1);
      }
    }
    describeMemory();
  }

private:
  struct Slot {
    Statement statement;
    Result result;
  };

  std::string_view keep(std::string_view word) { return rule_.words_.emplace_back(word); }

  void addLine(std::string_view text, std::string_view caption) {
    const RuleLine& line = rule_.lines_.emplace_back(keep(text), caption);
    Statement statement = parseStatement(line.text);
    if (std::ranges::contains(std::span(givenNames).subspan(2), statement.target) || statement.target == "eta") {
      refuse(statement.target + " is given to the rule, which cannot set it. Use another name.");
    }
    checkCalls(statement.value);
    statements_.push_back(std::move(statement));
  }

  void add(Statement statement, Result::Kind kind, bool isVector) {
    if (slots_.size() == limits::ruleStatements) {
      refuse("A rule can have at most " + std::to_string(limits::ruleStatements) +
             " lines and calls of dot, norm and grad.");
    }
    slots_.push_back({std::move(statement), {kind, slots_.size(), isVector, kind != Result::Kind::Plain}});
  }

  /// Whether this is 1 − bᵗ, for a b that is the same at every step.
  [[nodiscard]] bool isBiasCorrection(const Syntax& syntax) const {
    using enum Syntax::Kind;
    if (syntax.kind != Sum || syntax.joins != "+-" || syntax.parts[0].kind != Number || syntax.parts[0].value != 1 ||
        syntax.parts[1].kind != Power || syntax.parts[1].parts[1].text != "t") {
      return false;
    }
    const Syntax& base = syntax.parts[1].parts[0];
    return base.kind == Number || (base.kind == Name && base.text.starts_with("beta") && base.text != "beta" &&
                                   !std::ranges::contains(statements_, base.text, &Statement::target));
  }

  /// Gives each call of `grad`, `dot` and `norm` a statement of its own, under a name that cannot be typed.
  void hoist(Syntax& syntax) {
    std::ranges::for_each(syntax.parts, [&](Syntax& part) { hoist(part); });
    if (isBiasCorrection(syntax)) {
      // It is the running average of ones, which takes no power, as in the built-in methods.
      const Syntax average{.kind = Syntax::Kind::Name, .text = "#" + std::to_string(slots_.size())};
      const Syntax base = syntax.parts[1].parts[0];
      syntax.parts[1] = base;
      const Syntax kept{.kind = Syntax::Kind::Product, .parts = {base, average}, .joins = "**"};
      add({average.text, {.kind = Syntax::Kind::Sum, .parts = {kept, syntax}, .joins = "++"}}, Result::Kind::Plain,
          false);
      syntax = average;
    }
    const std::string function = syntax.kind == Syntax::Kind::Call ? syntax.text : "";
    if (function != "grad" && function != "dot" && function != "norm") {
      return;
    }
    Syntax& first = syntax.parts[0];
    const bool isHere = function == "grad" && first.kind == Syntax::Kind::Name && first.text == "theta" &&
                        lastSlotOf("theta", slots_.size()) == none;
    const std::string name = isHere ? "#g" : "#" + std::to_string(slots_.size());
    if (function != "grad") {
      add({name, {.kind = Syntax::Kind::Product, .parts = {first, syntax.parts.back()}, .joins = "**"}},
          function == "dot" ? Result::Kind::Sum : Result::Kind::Norm, false);
    } else if (!isHere) {
      add({name, std::move(first)}, Result::Kind::Gradient, true);
    }
    syntax = {.kind = Syntax::Kind::Name, .text = name};
  }

  [[nodiscard]] std::size_t lastSlotOf(std::string_view name, std::size_t before) const {
    while (before-- > 0 && slots_[before].statement.target != name) {
    }
    return before;
  }

  /// What a name means in a statement: its latest value in this step, what is given, or its last value in the step
  /// before.
  [[nodiscard]] std::optional<Source> sourceOf(std::string_view name, std::size_t statement) const {
    std::size_t slot = lastSlotOf(name, statement);
    const auto given = std::ranges::find(givenNames, name == "#g" ? "g" : name);
    if (slot == none && given != givenNames.end()) {
      return Source{static_cast<Origin>(given - givenNames.begin()), 0, given < givenNames.begin() + 2};
    }
    slot = slot == none ? lastSlotOf(name, slots_.size()) : slot;
    if (slot != none) {
      return Source{Origin::Slot, slot, slots_[slot].result.isVector};
    }
    const auto setting = std::ranges::find(rule_.parameters_, name, &Parameter::key);
    return setting == rule_.parameters_.end()
               ? std::nullopt
               : std::optional(Source{Origin::Setting, static_cast<std::size_t>(setting - rule_.parameters_.begin())});
  }

  void findSettings() {
    for (const auto& [statement, result] : slots_) {
      for (const Syntax* name : namesIn(statement.value)) {
        if (sourceOf(name->text, result.slot) || numberNamed(name->text)) {
          continue;
        }
        if (std::ranges::contains(runFields, name->text)) {
          refuse(inQuotes(name->text) + " is a field of every run, so a setting needs another name.");
        }
        // A search for the best settings takes the first for the momentum.
        const bool isMomentum = name->text == "beta" || name->text == "beta1";
        rule_.parameters_.insert(isMomentum ? rule_.parameters_.begin() : rule_.parameters_.end(),
                                 parameterNamed(keep(name->text)));
      }
    }
  }

  [[nodiscard]] bool isVector(const Slot& slot) const {
    return std::ranges::any_of(namesIn(slot.statement.value), [&](const Syntax* name) {
      return sourceOf(name->text, slot.result.slot).value_or(Source{}).isVector;
    });
  }

  void addPass(std::size_t first, std::size_t end) {
    Graph graph(0);
    std::vector<Source> sources;
    std::vector<Term> terms;
    for (std::size_t index = first; index < end; ++index) {
      terms.push_back(lower(slots_[index].statement.value, graph, [&](const Syntax& name) {
        const std::optional<Source> source = sourceOf(name.text, index);
        if (!source) {
          return graph.literal(numberNamed(name.text).value_or(0));
        }
        if (source->kind == Origin::Slot && source->index >= first && source->index < index) {
          return terms[source->index - first];
        }
        const auto place = std::ranges::find(sources, *source) - sources.begin();
        sources.resize(std::max<std::size_t>(sources.size(), place + 1), *source);
        return graph.input(static_cast<int>(place));
      }));
    }
    std::vector<Stage> stages;
    for (const Source& source : sources) {
      stages.push_back(source.isVector ? Stage::Both : Stage::First);
      rule_.readsGradient = rule_.readsGradient || source.kind == Origin::Gradient;
      rule_.readsLoss = rule_.readsLoss || source.kind == Origin::Loss;
      if (source.kind == Origin::Slot) {
        slots_[source.index].result.isKept = true;
      }
    }
    TypedRule::Pass& pass = rule_.passes.emplace_back(Tape(terms, stages));
    for (int input = 0; const Source& source : sources) {
      (source.isVector ? pass.vectors : pass.scalars).emplace_back(input++, source);
    }
  }

  /// Only once every pass is made is it known what later ones read.
  void describeMemory() {
    auto slot = slots_.begin();
    for (TypedRule::Pass& pass : rule_.passes) {
      for (int output = 0; std::cmp_less(output, pass.tape.outputs.size()); ++output, ++slot) {
        const auto& [statement, result] = *slot;
        pass.last = result;
        if (result.isVector) {
          const auto place = result.isKept ? pass.keptVectors++ : pass.vectorSlots.size();
          pass.vectorSlots.emplace(pass.vectorSlots.begin() + static_cast<std::ptrdiff_t>(place), output, result.slot);
        } else if (result.kind == Result::Kind::Plain) {
          pass.scalarSlots.emplace_back(output, result.slot);
        }
        const std::string& name = statement.target;
        const bool isShown = name[0] != '#' && lastSlotOf(name, slots_.size()) == result.slot &&
                             !std::ranges::contains(givenNames, name);
        rule_.memory_.emplace_back(isShown ? keep(name) : "",
                                   result.isVector ? Memory::Shape::Vector : Memory::Shape::Scalar);
      }
    }
  }

  TypedRule& rule_;
  std::vector<Statement> statements_;
  std::vector<Slot> slots_;
};

TypedRule::TypedRule(std::string typed)
    : Method(*std::ranges::find_if(methods(), &Method::isTyped)), text(std::move(typed)) {
  if (text.size() > limits::formulaLength) {
    refuse("A rule can be at most " + std::to_string(limits::formulaLength) + " bytes long.");
  }
  const RuleCompiler compiler(*this);
  parameters = parameters_;
  memory = memory_;
  rule = lines_;
  for (const Pass& pass : passes) {
    evaluations += pass.last.kind == Result::Kind::Gradient ? 1 : 0;
  }
}

} // namespace descent
