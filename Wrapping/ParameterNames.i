// Makes messages name parameters by their Python keywords.

%{
#include "segtreeParameterNames.h"
%}

%init %{
itk::segtree::SetCallingInterface(itk::segtree::Interface::Python);
%}
