// Whether what a unit was compiled from still stands.
#pragma once

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/project/model/project.hpp"

namespace ara::server {

/// For one of the module's sources; `unit` is left for the caller.
CompileSetup setup_for(const Project& project, const Module& module, const std::string& source);
/// Of all in the setup that decides what the compiler makes of a file.
Hash setup_hash(const CompileSetup& setup);

std::vector<std::string> changed_inputs(Workspace& workspace, const Inputs& inputs);
/// Asks the disk: nobody watches these.
bool outside_inputs_stand(const Unit& unit);

/// The file names, without folders, that the unit's #include and __has_include looked for.
std::set<std::string> names_looked_for(const Unit& unit, const std::string& source);
/// Of what could change the unit although its inputs stay: other files of those names, which might now be
/// found first, and the module that each input belongs to.
Hash surroundings_of(Workspace& workspace, const Project& project, const Unit& unit,
                     const std::string& source);

}  // namespace ara::server
