#pragma once

#include "core/present/table_scan.h"
#include "core/request/request.h"

namespace faultline::logs {

inline constexpr std::string_view eventColumns =
    "time TEXT COLLATE moment,time_us INTEGER,node TEXT,severity TEXT,program TEXT,template INTEGER,"
    "signature TEXT,component TEXT,continues INTEGER,source TEXT,line INTEGER,text TEXT";

/// SQL's table of all lines. Unless a query asks for another order, it has that of the files.
std::unique_ptr<ScannedTable> eventTable(const Request& request);

} // namespace faultline::logs
