// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCommandLine_h
#define segtreeCommandLine_h

namespace itk::segtree
{
/** Parses the arguments and runs the subcommand. Returns the exit status. */
int
RunCommandLine(int argc, const char * const * argv);
} // namespace itk::segtree

#endif
