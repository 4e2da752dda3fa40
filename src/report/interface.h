// What a module offers its host, as members of the reflection's top object.
#ifndef LLSPV_REPORT_INTERFACE_H
#define LLSPV_REPORT_INTERFACE_H

#include "report/findings.h"
#include "report/json.h"

// "entry_points", "bindings", "push_constants", "specialization_constants", "exports" and "imports".
void reflect_interface(Json *json, const Report *report);

#endif
