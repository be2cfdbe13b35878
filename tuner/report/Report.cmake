# The report's page, and the charting library that it carries so as to work offline.

find_path(TUNEWRIGHT_DYGRAPHS dygraph.min.js
  PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/javascript/dygraphs
  DOC "The folder of dygraph.min.js and dygraph.css, version 2.2")
if(TUNEWRIGHT_DYGRAPHS)
  set(dygraphs_script "${TUNEWRIGHT_DYGRAPHS}/dygraph.min.js")
  set(dygraphs_style "${TUNEWRIGHT_DYGRAPHS}/dygraph.css")
else()
  message(WARNING "The report will have its tables, but no line plots. For those, install "
    "libjs-dygraphs, or set TUNEWRIGHT_DYGRAPHS to a folder with dygraph.min.js and dygraph.css.")
endif()

tunewright_add_part(report USES track)
tunewright_embed(tunewright_report tunewright_dygraphs_script ${dygraphs_script})
tunewright_embed(tunewright_report tunewright_dygraphs_style ${dygraphs_style})
tunewright_embed(tunewright_report tunewright_page_markup report/page/markup.html)
tunewright_embed(tunewright_report tunewright_page_style report/page/style.css)
set(scripts elements.js charts.js history.js tracking.js sweep.js tuning.js main.js)
list(TRANSFORM scripts PREPEND report/page/)
tunewright_embed(tunewright_report tunewright_page_script ${scripts})
