#include "core/ingest/workbook/workbook.h"
#include "tests/support/records_text.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class WorkbookTest : public QObject {
    Q_OBJECT

    /// The parts that Excel writes. Style 1 is a date and style 2 a percentage.
    static std::string workbookOf(const std::string& sheet, const std::string& properties = "") {
        return archiveOf(
            {{"[Content_Types].xml", "<Types/>"},
             {"xl/workbook.xml",
              "<workbook>" + properties + "<sheets><sheet name='Runs' r:id='rId7'/></sheets></workbook>"},
             {"xl/_rels/workbook.xml.rels",
              "<Relationships><Relationship Id='rId7' Target='worksheets/sheet3.xml'/></Relationships>"},
             {"xl/worksheets/sheet3.xml", sheet},
             {"xl/styles.xml", "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf "
                               "numFmtId='9'/></cellXfs></styleSheet>"},
             {"xl/sharedStrings.xml", "<sst><si><t>node</t></si><si><r><t>sco</t></r><r><t>re</t></"
                                      "r><rPh><t>x</t></rPh></si></sst>"}},
            "zip");
    }

    static std::string sheetOf(const std::string& rows) {
        return "<worksheet><sheetData><row r='2'><c r='B2' t='s'><v>0</v></c><c r='C2' "
               "t='s'><v>1</v></c></row>" +
               rows + "</sheetData></worksheet>";
    }

private slots:
    void readsSharedAndInlineStringsAndCitesTheRow() {
        Imported input(
            {{"a.xlsx",
              workbookOf(sheetOf(
                  "<row r='3'><c r='B3' "
                  "t='inlineStr'><is><t>n1</t></is></c><c><f>1+1</f><v>1.8500000000000001</v></c></row>"
                  "<x:row r='9'><x:c r='B9' t='str'><x:v>n2</x:v></x:c><x:c r='C9' "
                  "t='e'><x:v>#N/A</x:v></x:c></x:row>"))}});
        COMPARE_TEXT(input.readings("score"), "n1=1.85 n2=?");
        const auto quote =
            input.snapshot().quote(input.snapshot().records().measurements.at(0).readings.at(1).evidence);
        COMPARE_TEXT(fmt::format("{}:{} {}", quote.path, quote.evidence.line, quote.text),
                     "a.xlsx/Runs:9 n2,");
    }

    void readsEverySheetThatOpenpyxlWrites() {
        const Scratch scratch;
        const auto made = runCommand(
            "/usr/bin/python3", {"-", (scratch / "a.xlsx").string()},
            "import datetime as d, openpyxl\n"
            "b = openpyxl.Workbook()\n"
            "s = b.active\n"
            "for r in (['Acceptance, week 9'], [], ['node', 'gpu0_tflops', 'gpu1_tflops'], ['n1', 1850.125, "
            "1851], ['n2', 1700, None]): s.append(r)\n"
            "s.merge_cells('A1:C1')\n"
            "s = b.create_sheet('Ba\\u00efes')\n"
            "for r in (['node', 'rack'], ['n1', 'r1'], ['n2', None], ['n3', 'r2']): s.append(r)\n"
            "s.merge_cells('B2:B3')\n"
            "s = b.create_sheet('Faults')\n"
            "s.append(['node', 'start', 'end', 'cause'])\n"
            "s.append(['n2', d.datetime(2026, 3, 1, 10, 5), d.datetime(2026, 3, 2), 'PSU, left\\nside'])\n"
            "s = b.create_sheet('Old')\n"
            "for r in (['node', 'rack'], ['n9', 'r9']): s.append(r)\n"
            "s.sheet_state = 'hidden'\n"
            "import sys; b.save(sys.argv[1])\n");
        QVERIFY2(made.status == 0, made.err.c_str());
        Imported input({{"all.tgz", archiveOf({{"a.xlsx", readFile(scratch / "a.xlsx")}}, "tar", "gzip")}});
        COMPARE_TEXT(input.readings("gemm"), "n1:0=1850.125 n1:1=1851 n2:0=1700 n2:1=?");
        COMPARE_TEXT(input.places("rack"), "n1=r1 n2=r1 n3=r2");
        VERIFY_CONTAINS(downtimeLines(input), "01 10:05..02 00:00 PSU, left side");
        VERIFY_CONTAINS(input.warnings("Old"), "all.tgz/a.xlsx/Old: the sheet is hidden");
    }

    void datesCountFrom1900Or1904() {
        // Microsoft's own example: 5 July 2011 is 40729 in the one system, and 39267 in the other.
        const auto dated = [](const std::string& days, const char* properties) {
            const auto rows =
                "<row r='2'><c r='D2' t='str'><v>time</v></c></row><row><c r='B3' t='str'><v>n1</v></c>"
                "<c s='2'><v>0.07</v></c><c s='1'><v>" +
                days + "</v></c></row>";
            Imported input({{"a", workbookOf(sheetOf(rows), properties)}});
            return input.snapshot().quote({input.source().id, 3}).text;
        };
        COMPARE_TEXT(dated("40729.75", ""), "n1,7%,2011-07-05 18:00:00");
        COMPARE_TEXT(dated("39267.75", "<workbookPr date1904='1'/>"), "n1,7%,2011-07-05 18:00:00");
    }

    void aUnitInAFormatMakesNoDate() {
        QCOMPARE(ingest::cellFormatOf("0.0\" ms\";[Red]0.0\\s"), ingest::CellFormat::number);
        QCOMPARE(ingest::cellFormatOf("[$-409]d\\-mmm\\-yy"), ingest::CellFormat::date);
        COMPARE_TEXT(ingest::cellText(1.5, ingest::cellFormatOf("[h]:mm"), false), "36:00:00");
    }

    void aDamagedWorkbookSaysWhatIsWrong() {
        const auto complaint = [](const std::string& bytes) {
            return Imported({{"a.xlsx", bytes}}).warnings();
        };
        VERIFY_CONTAINS(complaint(workbookOf("<worksheet><sheetData>")),
                        "a.xlsx: the workbook cannot be read: xl/worksheets/sheet3.xml is damaged");
        VERIFY_CONTAINS(complaint(workbookOf(sheetOf("<row><c t='s'><v>2</v></c></row>"))),
                        "text is missing");
        VERIFY_CONTAINS(complaint(workbookOf(sheetOf("<row><c r='A9999999'><v>2</v></c></row>"))),
                        "is not a cell");
        VERIFY_CONTAINS(complaint(workbookOf(sheetOf("")).substr(0, 300)), "cut short");
        VERIFY_CONTAINS(
            complaint(archiveOf({{"[Content_Types].xml", "<Types/>"}, {"word/document.xml", "<a/>"}}, "zip")),
            "no .xlsx workbook");
        VERIFY_CONTAINS(complaint("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1" + std::string(500, '\0')),
                        "save a workbook as .xlsx or CSV");
    }
};

FAULTLINE_TEST(WorkbookTest)

} // namespace faultline::testing

#include "workbook_test.moc"
