// STEP and BREP, to and from memory.
#include "cadreview-brep/src/bridge.rs.h"

#include <BRepTools.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <Interface_CheckIterator.hxx>
#include <Message.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <STEPConstruct_ExternRefs.hxx>
#include <STEPControl_Writer.hxx>
#include <ShapeFix_Solid.hxx>
#include <Standard_Version.hxx>
#include <StepBasic_ProductDefinition.hxx>
#include <StepData_StepModel.hxx>
#include <StepGeom_GeometricRepresentationItem.hxx>
#include <StepShape_TopologicalRepresentationItem.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <cstring>
#include <mutex>
#include <sstream>

namespace cadreview {
namespace {
// The translators keep their settings and their printers in globals, so only one runs at a time.
[[nodiscard]] std::unique_lock<std::mutex> alone_and_silent() {
    static std::mutex translators;
    std::unique_lock turn(translators);
    Message::DefaultMessenger()->ChangePrinters().Clear();
    return turn;
}

std::istringstream stream_of(rust::Slice<const uint8_t> bytes) {
    return std::istringstream(std::string(bytes.begin(), bytes.end()));
}

rust::Vec<uint8_t> bytes_of(const std::ostringstream &stream) {
    rust::Vec<uint8_t> bytes;
    for (char byte : stream.str()) bytes.push_back(byte);
    return bytes;
}

void collect(const Shape &shape, const std::string &name, Contents &contents) {
    for (TopExp_Explorer solid(shape, TopAbs_SOLID); solid.More(); solid.Next())
        contents.solids.push_back({rust::String::lossy(name), own(solid.Current())});
    for (TopExp_Explorer face(shape, TopAbs_FACE, TopAbs_SOLID); face.More(); face.Next()) contents.loose_faces++;
}

// Surface modellers save a closed body as a shell.
void adopt_shells(const Shape &shape, Contents &contents) {
    if (!contents.solids.empty()) return;
    for (TopExp_Explorer shell(shape, TopAbs_SHELL); shell.More(); shell.Next())
        if (BRep_Tool::IsClosed(shell.Current())) {
            contents.solids.push_back({"", own(ShapeFix_Solid().SolidFromShell(TopoDS::Shell(shell.Current())))});
            contents.loose_faces -= shell.Current().NbChildren();
        }
}

std::string name_of(const TDF_Label &label) {
    Handle(TDataStd_Name) name;
    return label.FindAttribute(TDataStd_Name::GetID(), name) ? TCollection_AsciiString(name->Get()).ToCString() : "";
}

void walk(const TDF_Label &label, const TopLoc_Location &place, std::string path, Contents &contents) {
    // The reader names the bodies of one product after their type.
    const std::string name = name_of(label);
    if (!name.empty() && name != "SOLID" && name != "COMPOUND") path += (path.empty() ? "" : "/") + name;
    TDF_LabelSequence components;
    if (!XCAFDoc_ShapeTool::GetComponents(label, components))
        return collect(XCAFDoc_ShapeTool::GetShape(label).Moved(place, false), path, contents);
    for (const TDF_Label &component : components) {
        TDF_Label product;
        if (XCAFDoc_ShapeTool::GetReferredShape(component, product))
            walk(product, place * XCAFDoc_ShapeTool::GetLocation(component), path, contents);
    }
}

// Annotations derive from geometry too, but are in another package.
bool shapes_the_part(const Handle(Standard_Transient) &entity) {
    return entity->IsKind(STANDARD_TYPE(StepShape_TopologicalRepresentationItem)) ||
           (entity->IsKind(STANDARD_TYPE(StepGeom_GeometricRepresentationItem)) &&
            std::string(entity->DynamicType()->Name()).rfind("StepGeom_", 0) == 0);
}

// The reader skips what it cannot parse or find, and would return a part with pieces missing.
void refuse_damage(const Handle(StepData_StepModel) &model) {
    for (bool syntax : {true, false}) {
        const Handle(Interface_Check) &check = model->GlobalCheck(syntax);
        for (int n = 1; n <= check->NbFails(); n++) {
            const std::string fail = check->CFail(n);
            if (fail.find("Unresolved Reference") != std::string::npos) throw std::runtime_error(fail);
        }
    }
    // What is half parsed has null members, on which the transfer crashes. A missing name does no harm.
    for (int entity = 1; entity <= model->NbEntities(); entity++) {
        const Handle(Interface_Check) &check = model->Check(entity, true);
        const auto refuse = [&](const std::string &cause) {
            if (shapes_the_part(model->Value(entity)))
                throw std::runtime_error("#" + std::to_string(model->IdentLabel(model->Value(entity))) + ": " + cause);
        };
        for (int n = 1; n <= check->NbFails(); n++)
            if (!std::strstr(check->CFail(n), "not a quoted String")) refuse(check->CFail(n));
        // Decimal commas make these, and the reader keeps the first three.
        for (int n = 1; n <= check->NbWarnings(); n++)
            if (std::strstr(check->CWarning(n), "More than 3 coordinates")) refuse("it has more than 3 coordinates");
    }
}

// The transfer would open any path that stands for a product, and leave the product out if it could not.
std::string linked_file(const Handle(XSControl_WorkSession) &session) {
    STEPConstruct_ExternRefs links(session);
    links.LoadExternRefs();
    for (int n = 1; n <= links.NbExternRefs(); n++) {
        const char *name = links.FileName(n);
        if (name && *name && !links.ProdDef(n).IsNull()) return name;
    }
    return "";
}
} // namespace

rust::String kernel_version() { return OCC_VERSION_COMPLETE; }

Contents read_step(rust::Slice<const uint8_t> bytes) {
    const auto turn = alone_and_silent();
    STEPCAFControl_Reader reader;
    reader.SetColorMode(false);
    reader.SetLayerMode(false);
    reader.SetPropsMode(false);
    reader.SetGDTMode(false);
    reader.SetMatMode(false);
    reader.SetViewMode(false);
    auto stream = stream_of(bytes);
    if (reader.ReadStream("", stream) != IFSelect_RetDone) throw std::runtime_error("its syntax is broken");
    refuse_damage(reader.Reader().StepModel());
    Contents contents{};
    contents.linked_file = rust::String::lossy(linked_file(reader.Reader().WS()));
    if (!contents.linked_file.empty()) return contents;
    Handle(TDocStd_Document) document = new TDocStd_Document("BinXCAF");
    XCAFDoc_DocumentTool::Set(document->Main());
    XCAFDoc_DocumentTool::SetLengthUnit(document, 0.001);
    if (!reader.Transfer(document)) return contents;
    TDF_LabelSequence roots;
    XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
    for (const TDF_Label &root : roots) {
        TDF_Label product = root;
        XCAFDoc_ShapeTool::GetReferredShape(root, product);
        walk(product, product == root ? TopLoc_Location() : XCAFDoc_ShapeTool::GetLocation(root), "", contents);
    }
    adopt_shells(XCAFDoc_ShapeTool::GetOneShape(roots), contents);
    return contents;
}

Contents read_brep(rust::Slice<const uint8_t> bytes) {
    const auto turn = alone_and_silent();
    Shape shape;
    auto stream = stream_of(bytes);
    // Without this, the reader spins on a file that ends early.
    stream.exceptions(std::ios::failbit);
    try {
        BRepTools::Read(shape, stream, BRep_Builder());
    } catch (const std::ios::failure &) {
        throw std::runtime_error("it is cut short or damaged");
    }
    Contents contents{};
    if (shape.IsNull()) return contents;
    BRepTools::Clean(shape);
    collect(shape, "", contents);
    adopt_shells(shape, contents);
    return contents;
}

rust::Vec<uint8_t> write_step(const Shape &shape) {
    const auto turn = alone_and_silent();
    STEPControl_Writer writer;
    std::ostringstream stream;
    if (writer.Transfer(shape, STEPControl_AsIs) != IFSelect_RetDone || writer.WriteStream(stream) != IFSelect_RetDone)
        throw std::runtime_error("the shape has no STEP form");
    return bytes_of(stream);
}

rust::Vec<uint8_t> write_brep(const Shape &shape) {
    std::ostringstream stream;
    BRepTools::Write(shape, stream, false, false, TopTools_FormatVersion_VERSION_1);
    return bytes_of(stream);
}
} // namespace cadreview
