#include "core/ingest/own_output.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/bytes/archive_stream.h"
#include "core/ingest/bytes/text_stream.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace own_output {
namespace {

using namespace std::string_view_literals;

/// An HTML report's mark comes after its style sheet.
constexpr std::size_t searchedBytes = std::size_t{128} << 10U;
constexpr std::string_view sheetMark = ",Written by Faultline";

/// How the keys of a CSV table or a JSON object start, or the headings of a table for the terminal. Each is
/// long enough that no table of the user's starts so; one that ends in a newline must match whole. Those of
/// earlier releases stay. Tables that no reader takes for data, such as that of `formats`, need no entry.
constexpr std::string_view knownKeys[] = { // NOLINT(modernize-avoid-c-arrays): it counts its entries.
    // Reports, keys and models.
    "title,version,simulated,selection", "pseudonym,name\n", "format,version,trained_from,trained_until",
    // Verdicts.
    "conclusion,as_of,judged_since,findings", "conclusion,findings,nodes,coverage",
    "node,action,fault,summary,remedy", "node,action,summary,remedy", "node,fault,class,part,serial,opened",
    "kind,status,extent,tells,command", "time,lane,text\n", "drain,exclude,retest", "step,nodes,text\n",
    "split,nodes\n", "node,change,before,after,value_before", "number,nodes,since,until,verdict,page",
    // Benchmarks.
    "simulated,tests\n", "test,unit,subject,category,value,deviation_pct",
    "subject,category,value,deviation_pct", "test,worst,subjects,ghr,warning",
    "bad,unresolved,links,groups,reasons", "source,line,status,busbw,pct_of_healthy",
    "done,verified,round,strategy,tests", "node,standing,reason\n", "nodes,command\n",
    // Logs.
    "count,lines\n", "time,node,severity,template,signature,source,line,text",
    "id,count,node_count,trend,ratio", "signature,title,cause,count,bursts",
    "signature,component,severity,cause,title", "note,source,line,text\n",
    // Jobs and failures.
    "id,name,user,queue,state,submit,start,end,cpus,exit_code,signal,nodes,source,line",
    "summary,remarks,gaps,rarely_heard", "node,start,end,duration_s,class,reason,cause,category,seen_by",
    "node,failures,expected,q\n", "level,name,failures,expected,q\n", "kind,name,failures,expected,q\n",
    "dimension,level,observed,expected,p\n", "failures,window_s,permutations",
    "start,end,kind,summary,nodes,shared",
    // Health.
    "nodes,unresolved,maybe_one_user,jobs", "nodes,unresolved,jobs\n",
    "node,illness,kind,since,until,ongoing", "node,illness,standing,count,bursts",
    "findings,checks,actions\n", "node,time,tool,check,outcome,part,serial",
    "time,node,action,check,job,reason,evidence", "rule,jobs_lost,jobs_saved",
    "node,start,end,was,jobs_saved", "failures,jobs_saved,healthy_node_hours_idled",
    // Telemetry.
    "level,levels,resolution_s,metrics", "a,b,r,n,p,lag_s", "a,b,r,n\n", "component,r,n\n",
    "components,pairs\n", "metric,unit,combined,components,first,last",
    "component,level,metric,finding,offset", "component,metric,kind,value,usual,unit",
    "metric,level,failures,lead_s", "queue,jobs,cpu_time_h,median_cores",
    "metric,count,median_gap_s,longest_gap_s",
    // Prediction.
    "simulated,summary,recall,precision", "node,time,outcome,lead_s,chain",
    "node,time,chain,similarity,typical_lead_s", "id,state,right,late,wrong",
    "topic,failures,weight,peak,phrases",
    // The case and the catalogues.
    "path,format,status,records,skipped_lines", "key,value,default,range,help", "table,columns\n",
    "sku,test,expected,warn,ghr,aliases", "fault,title,class,remedy_kind",
    "name,action,illness,shared,thresholds",
    // Whole tables of `sql`, beside those that isOwnTable() knows by their times.
    "time,time_us,component,gpu,part,metric", "run,size_bytes,busbw_out_of_place", "alias,host,source,line\n",
    "host,level,name,source,line\n", "node,start,end,duration_s,class,reason,cause,is_failure",
    // Tables for the terminal.
    "File,Read as,Status,Records,Skipped lines", "No.,About,Verdict,Pinned page,Note",
    "Id,Lines,Nodes,Over time", "Id,Lines,Nodes,Here", "What,Fault of,Lines,Bursts,Nodes",
    "Signature,Component,Severity,Fault of", "Key,Value,Default,Range,Meaning",
    "SKU,Test,Expected,Warn,GHR,Also called", "Fault,Title,Class,Remedy,Closed by",
    "Check,Action,Illness,Shared,Thresholds", "Name,What it is\n"};

bool areKnown(const std::string& keys) {
    const auto whole = keys + "\n";
    return std::ranges::any_of(knownKeys, [&](std::string_view known) { return whole.starts_with(known); });
}

bool isOwnJson(std::string_view text) {
    const auto keys = keysOfJson(text);
    const auto outer = join(keys.outer, ",");
    const auto record = join(keys.firstRecord, ",");
    // Other programs use the keys of `sql` too, but lay them out otherwise.
    const bool isQuery = outer.starts_with("columns,rows") && text.starts_with("{\n  \"columns\": [\"");
    return areKnown(outer) || areKnown(record) || isQuery ||
           (outer == "series" && record.starts_with("time,component,"));
}

bool isOwnTable(std::string_view header) {
    static const RE2 padding("  +");
    static const RE2 ofQuery(R"(\b(?:time|start|first)_us,(?:\w+,)*source,line\b)");
    std::string keys(trim(header));
    RE2::GlobalReplace(&keys, padding, ",");
    return areKnown(keys) || keys.ends_with(sheetMark) || RE2::PartialMatch(keys, ofQuery);
}

bool startsAsOwnText(std::string_view text) {
    static const RE2 start(
        // Reports.
        R"re(\A(?:# .*\n\r?\n(?:- .*\n)*- Made: .* by Faultline )re"
        R"re(|<!DOCTYPE html>(?s:.*)\n<header><small>Faultline report<)re"
        // The PDF of the build without Qt, as it is now and as the first release wrote it.
        R"re(|%PDF-(?s:.*)\n/Creator \(Faultline\))re"
        R"re(|%PDF-1\.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>(?s:.*)Made: (?s:.{0,60})Faultline )re"
        // Profiles and scripts.
        R"re(|# A Faultline profile|#!/bin/sh\r?\n# (?:Gathers a bundle for Faultline|.* `faultline health script`))re"
        // The terminal's sections, each of which opens with a sentence or with counts.
        R"re(|== (?:Findings|Outliers|NCCL diagnosis|Failures|Correlation of failures|Correlation between components)re"
        R"re(|Black holes|Health|Replay of a drain rule|Telemetry|Prediction|Bisection of .*|Before and after.*)re"
        R"re(|[\d,]+ jobs?) ==\r?\n(?:.*\.\s|[A-Za-z_ ]+: [\d,]+(?:   |\r?\n)))re"
        R"re(|== Actions ==\s+# |== Health ==\s+Findings\s+Node )re"
        // The lines of `logs`.
        R"re(|(?:\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z|- {23})  \S+  +)re"
        R"re((?:debug   |info    |notice  |warning |error   |critical)  )re"
        // `telemetry --series`, whose other columns are the user's own metrics.
        R"re(|time,component,(?:.*(?:jobs\.cpu_time|events\.critical)|.*\n[^,]*Z,system,))re"
        R"re(|Time {21}Component  .*\n\d{4}-\d\d-\d\d \S+ UTC  ))re",
        RE2::Latin1);
    // Qt writes a PDF's properties in UTF-16.
    constexpr auto creator = "/Creator (\xFE\xFF\0F\0a\0u\0l\0t\0l\0i\0n\0e)"sv;
    return RE2::PartialMatch(text, start) || (text.starts_with("%PDF-") && contains(text, creator));
}

bool isOwn(std::string_view text) {
    text = text.substr(0, searchedBytes);
    // Warnings come first where standard error went to the same file.
    while (text.starts_with("faultline: ") && contains(text, "\n")) {
        text.remove_prefix(text.find('\n') + 1);
    }
    return text.starts_with('{') ? isOwnJson(text)
                                 : isOwnTable(text.substr(0, text.find('\n'))) || startsAsOwnText(text);
}

/// `--map` holds for a whole folder, so it means this file only if the file has the columns that it names.
bool isMapped(const Sample& sample) {
    const auto isInFile = [&](const Assignment& given) {
        const auto column = given.column.substr(0, given.column.find('+'));
        if (sample.text().starts_with('{')) {
            return contains(lower(sample.text()), '"' + lower(column) + "\":");
        }
        return sample.table() && std::ranges::count(sample.table()->header, lower(column), lower) > 0;
    };
    return !sample.options().map.empty() && std::ranges::all_of(sample.options().map, isInFile);
}

bool detect(const Sample& sample) {
    // The raw text too, since cleaning takes the zeros out of a PDF and a prompt off a pasted listing.
    return sample.options().format.empty() && (isOwn(sample.raw()) || isOwn(sample.text())) &&
           !isMapped(sample);
}

void parse(Parse& file) {
    file.refuse(0, "Faultline wrote it, so it is not read as data", SourceStatus::skipped);
}

bool isReport(std::span<const Workbook::Sheet> sheets) {
    return !sheets.empty() && sheets[0].text.starts_with("Section,What,Text\nReport,Title,");
}

} // namespace
} // namespace own_output

const Format ownOutputFormat{"faultline-output", "Faultline's own output", own_output::detect,
                             own_output::parse};

void markSheetsOfOwnReport(std::span<Workbook::Sheet> sheets) {
    if (!own_output::isReport(sheets)) {
        return;
    }
    for (auto& sheet : sheets) {
        std::string marked;
        for (const auto row : split(sheet.text, '\n')) {
            if (!row.empty()) {
                marked.append(row).append(marked.size() == row.size() ? own_output::sheetMark : ",");
            }
            marked += '\n';
        }
        marked.pop_back();
        sheet.text = std::move(marked);
    }
}

bool isOwnOutput(const std::filesystem::path& path) {
    try {
        Progress progress;
        FileStream file(path, progress);
        PeekStream bytes(file);
        if (ArchiveStream::kindOf(bytes) != ArchiveStream::Kind::zip) {
            TextStream decoded(bytes);
            return own_output::isOwn(PeekStream(decoded).peek(own_output::searchedBytes));
        }
        ArchiveStream archive(bytes, ArchiveStream::Kind::zip);
        Workbook workbook;
        while (const auto member = archive.nextMember()) {
            workbook.addPart(member->path, archive);
        }
        return own_output::isReport(workbook.sheets());
    } catch (const Error&) {
        return false;
    }
}

} // namespace faultline::ingest
