#include "ui/panels/method_fields.h"

namespace fscope::ui {

FormFields fieldsOf(Derivation& work, Session& session, const Document* made) {
  FormFields fields = declaredFields(work.method.parameters());
  const std::vector<Parameter> inputs = work.method.otherInputs();
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    FormField& field = *std::ranges::find(fields, inputs[at].key, &FormField::key);
    int& parent = work.parents.at(at + 1);
    field.value = QString::number(parent);
    field.apply = [&parent](const std::string& id) { parent = std::stoi(id); };
    if (!inputs[at].spec.isRequired || parent == 0) field.choices.emplace_back("none", "0");
    for (const auto& document : session.documents()) {
      if (made == nullptr || !session.deriver().descendsFrom(*document, made->id()))
        field.choices.emplace_back(document->origin().name, QString::number(document->id()));
    }
  }
  return fields;
}

}  // namespace fscope::ui
