#pragma once

#include "core/io/base/codec.h"

namespace fscope::io {

/// Which of `count` stored channels the user wants, or nothing for luma. Lists the choices in
/// `decoded.channelNames`, and adds a notice where the first channel stands in for luma.
std::optional<Index> chooseChannel(Decoded& decoded, Index count, ChannelKind kind,
                                   const std::string& wanted);

/// Reduces the channel axis to length 1: the wanted channel, or luma.
void reduceChannels(Decoded& decoded, const std::string& wanted, const Progress& progress);

}  // namespace fscope::io
