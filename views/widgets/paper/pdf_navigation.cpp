#include "views/widgets/paper/pdf_navigation.h"

#include "core/base/error.h"

// qpdf 11.3's C++ headers do not compile as C++20 with clang.
#include <qpdf/qpdf-c.h>

#include <memory>
#include <span>

namespace faultline::views {
namespace {

/// qpdf keeps an error until it is asked for it, and later calls do no harm, so the edits are checked at the
/// end.
class PdfEditor {
public:
    /// `bytes` must outlive it.
    explicit PdfEditor(const std::string& bytes) {
        qpdf_silence_errors(pdf());
        qpdf_set_suppress_warnings(pdf(), QPDF_TRUE);
        qpdf_read_memory(pdf(), "the report", bytes.data(), bytes.size(), nullptr);
        check();
    }

    void addOutline(std::span<const PdfNavigation::Bookmark> bookmarks) const {
        const auto outline = indirect("<< /Type /Outlines >>");
        if (addBookmarks(outline, bookmarks) > 0) {
            set(qpdf_get_root(pdf()), "/Outlines", outline);
            set(qpdf_get_root(pdf()), "/PageMode", qpdf_oh_new_name(pdf(), "/UseOutlines"));
        }
    }

    void addLink(const PdfNavigation::Link& link) const {
        const auto page = pageAt(link.page);
        const auto& area = link.area;
        const auto annotation = indirect("<< /Type /Annot /Subtype /Link /Border [0 0 0] >>");
        set(annotation, "/Rect",
            arrayOf({real(area.left()), real(heightOf(page) - area.bottom()), real(area.right()),
                     real(heightOf(page) - area.top())}));
        set(annotation, "/Dest", destinationOf(link.target));
        if (qpdf_oh_is_array(pdf(), get(page, "/Annots")) == QPDF_FALSE) {
            set(page, "/Annots", arrayOf({}));
        }
        qpdf_oh_append_item(pdf(), get(page, "/Annots"), annotation);
    }

    std::string written() const {
        // An import knows the file by this, and skips it.
        qpdf_set_info_key(pdf(), "/Creator", "Faultline");
        qpdf_init_write_memory(pdf());
        qpdf_set_decode_level(pdf(), qpdf_dl_none);
        qpdf_write(pdf());
        check();
        return {reinterpret_cast<const char*>(qpdf_get_buffer(pdf())), qpdf_get_buffer_length(pdf())};
    }

private:
    struct Cleanup {
        void operator()(qpdf_data data) const { qpdf_cleanup(&data); }
    };

    qpdf_data pdf() const { return pdf_.get(); }
    qpdf_oh get(qpdf_oh of, const char* key) const { return qpdf_oh_get_key(pdf(), of, key); }
    void set(qpdf_oh of, const char* key, qpdf_oh value) const { qpdf_oh_replace_key(pdf(), of, key, value); }
    qpdf_oh real(double value) const { return qpdf_oh_new_real_from_double(pdf(), value, 1); }
    qpdf_oh pageAt(int number) const { return qpdf_get_page_n(pdf(), static_cast<std::size_t>(number)); }
    qpdf_oh indirect(const char* text) const {
        return qpdf_make_indirect_object(pdf(), qpdf_oh_parse(pdf(), text));
    }

    double heightOf(qpdf_oh page) const {
        return qpdf_oh_get_numeric_value(pdf(), qpdf_oh_get_array_item(pdf(), get(page, "/MediaBox"), 3));
    }

    qpdf_oh arrayOf(std::initializer_list<qpdf_oh> items) const {
        const auto array = qpdf_oh_new_array(pdf());
        for (const auto item : items) {
            qpdf_oh_append_item(pdf(), array, item);
        }
        return array;
    }

    /// The nulls keep the reader's zoom and sideways scroll.
    qpdf_oh destinationOf(const PdfNavigation::Target& target) const {
        const auto page = pageAt(target.page);
        return arrayOf({page, qpdf_oh_new_name(pdf(), "/XYZ"), qpdf_oh_new_null(pdf()),
                        real(heightOf(page) - target.top), qpdf_oh_new_null(pdf())});
    }

    /// Returns how many it added, at all levels.
    int addBookmarks(qpdf_oh parent, std::span<const PdfNavigation::Bookmark> bookmarks) const {
        int count = 0;
        for (const auto& bookmark : bookmarks) {
            const auto item = indirect("<< >>");
            set(item, "/Title", qpdf_oh_new_unicode_string(pdf(), bookmark.title.c_str()));
            set(item, "/Parent", parent);
            set(item, "/Dest", destinationOf(bookmark.target));
            if (count == 0) {
                set(parent, "/First", item);
            } else {
                set(item, "/Prev", get(parent, "/Last"));
                set(get(parent, "/Last"), "/Next", item);
            }
            set(parent, "/Last", item);
            count += 1 + addBookmarks(item, bookmark.children);
        }
        if (count > 0) {
            set(parent, "/Count", qpdf_oh_new_integer(pdf(), count));
        }
        return count;
    }

    void check() const {
        if (qpdf_has_error(pdf()) == QPDF_TRUE) {
            fail("the PDF cannot be given its bookmarks ({}): write the report as HTML",
                 qpdf_get_error_full_text(pdf(), qpdf_get_error(pdf())));
        }
    }

    std::unique_ptr<std::remove_pointer_t<qpdf_data>, Cleanup> pdf_{qpdf_init()};
};

} // namespace

std::string withNavigation(const std::string& pdf, const PdfNavigation& navigation) {
    PdfEditor editor(pdf);
    editor.addOutline(navigation.bookmarks);
    for (const auto& link : navigation.links) {
        editor.addLink(link);
    }
    return editor.written();
}

} // namespace faultline::views
