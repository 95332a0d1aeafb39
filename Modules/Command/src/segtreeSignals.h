// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSignals_h
#define segtreeSignals_h

namespace itk::segtree
{
/** Makes SIGINT, SIGTERM and SIGHUP remove the staged files before they terminate the process. Ignores SIGXFSZ, so that
 * exceeding the file size limit is a write error. */
void
InstallSignalHandlers();
} // namespace itk::segtree

#endif
