"""False targets in SAR images: focusing, simulation, MFE-STN and screening."""
