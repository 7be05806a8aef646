// What Rust expects of Microsoft's runtime, and MinGW's lacks.
int _fltused = 1;
const void* type_info_table __asm__("\"??_7type_info@@6B@\"") = 0;
