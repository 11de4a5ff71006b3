// Programs built for ABI version 1 have the offsets of its fields compiled in. This fails to compile if a struct has
// gained or lost a field anywhere but at its end.

#include <cadreview.h>

#define FIXED(record, field, offset) \
  typedef char record##_##field[offsetof(cadreview_##record, field) == offset ? 1 : -1]

FIXED(doctor, problem_count, 64);
FIXED(location, source, 24);
FIXED(message, text, 8);
FIXED(render, message_count, 104);
FIXED(block, end, 48);
FIXED(blocks, block_count, 16);
FIXED(named_reference, line, 8);
FIXED(inputs, overlay, 32);
FIXED(edit, text, 16);
FIXED(finding, parameter, 192);
FIXED(view, agreement, 88);
FIXED(reference, view_count, 32);
FIXED(dimension, note, 88);
FIXED(close_up, svg, 8);
FIXED(review, rebuilds, 136);
FIXED(face, diameter, 96);
FIXED(faces, hidden_count, 48);
FIXED(solid, face_count, 24);
FIXED(contact, gap_mm, 40);
FIXED(interference, volume_mm3, 16);
FIXED(contacts, interference_count, 40);
FIXED(face_contact, area_mm2, 16);
FIXED(part, parameter_count, 104);
FIXED(knit, timed_out, 36);
