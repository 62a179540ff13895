#include "core/workbench/saved_model.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/features/prediction/model_file.h"

namespace faultline {
namespace {

constexpr std::string_view modelDocument = "prediction.model";

} // namespace

void keepModel(Workbench& workbench, const prediction::Model& model) {
    workbench.documents().save(modelDocument, prediction::toDocument(model));
}

prediction::Model loadModel(const std::filesystem::path& path) {
    const bool isCase = Workbench::isCase(path);
    const auto kept = isCase ? Workbench(path, Workbench::Access::read).document(modelDocument) : Value();
    if (isCase && kept.isNull()) {
        fail("{0}: the case holds no model; `faultline predict {0} --save-model {0}` gives it one",
             path.string());
    }
    const auto text = isCase ? "" : readFile(path);
    try {
        return prediction::modelFrom(isCase ? kept : parseJson(text));
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

void saveModel(const std::filesystem::path& path, const prediction::Model& model) {
    if (Workbench::isCase(path)) {
        Workbench workbench(path, Workbench::Access::write);
        keepModel(workbench, model);
    } else {
        writeFile(path, toJson(prediction::toDocument(model), JsonLayout::indented) + "\n");
    }
}

} // namespace faultline
