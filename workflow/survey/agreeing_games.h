// Finds the games of a survey that no theorem joins, but whose values have been the same so far. It proves nothing.
//
// Rows of one length are compared by their signatures, and no run is opened. Otherwise the rows are split into ever
// smaller groups by their signatures up to ever later heaps, so that a run is read only while another keeps up with it.
#pragma once

#include "kernels/sequence/settings.h"
#include "workflow/survey/survey_row.h"
#include "workflow/system/files.h"

namespace grundy {

// Sets each row's `agrees_with` to the first of the games that agree with it furthest. Of a row's figures it needs the
// last heap, the signature and the maximum. A row whose run is needed, and cannot be read, agrees with no more rows.
// Throws Interrupted.
void find_agreeing_games(const Path& folder, std::vector<SurveyRow*> rows, const Settings& settings);

}  // namespace grundy
