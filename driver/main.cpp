#include "driver/command_line.h"

int main(int argc, char** argv) { return grundy::run_command_line(argc, argv); }
